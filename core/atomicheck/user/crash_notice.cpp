// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/user/crash_notice.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "atomicheck/support/text.hpp"
#include "atomicheck/user/select_calls.hpp"

namespace atomicheck::detail {
namespace {

constexpr std::array<std::pair<int, const char*>, 5> crash_signals{{{SIGFPE, "SIGFPE"},
                                                                    {SIGSEGV, "SIGSEGV"},
                                                                    {SIGBUS, "SIGBUS"},
                                                                    {SIGILL, "SIGILL"},
                                                                    {SIGABRT, "SIGABRT"}}};

// An operator that calls itself leaves no room on its own stack for a handler.
constexpr std::size_t signal_stack_size = 1 << 18;

void write_error(std::initializer_list<std::string_view> parts) {
  for (const std::string_view part : parts) {
    if (!part.empty() && write(STDERR_FILENO, part.data(), part.size()) < 0) return;
  }
}

}  // namespace

CrashNotice::CrashNotice(PreparedType& prepared, Seconds timeout, std::string postscript)
    : type_(prepared.target.type),
      is_function_(prepared.is_function()),
      postscript_(std::move(postscript)),
      former_handlers_(crash_signals.size()),
      left_(type_.size),
      right_(type_.size) {
  for (const Value& sample : type_.samples) {
    sample_texts_.push_back(
        "samples[" + std::to_string(sample_texts_.size()) + "], " +
        printable(type_.print != nullptr ? type_.text(sample) : type_.text_with_bits(sample)));
  }
  watchdog_ = std::thread([this, timeout] { watch(timeout); });
  current = this;
  prepared.target.type.write_next = note_operands;

  stack_t stack{};
  if (sigaltstack(nullptr, &stack) == 0 && (stack.ss_flags & SS_DISABLE) != 0) {
    signal_stack_.resize(signal_stack_size);
    stack.ss_sp = signal_stack_.data();
    stack.ss_size = signal_stack_.size();
    stack.ss_flags = 0;
    sigaltstack(&stack, nullptr);
  }
  struct sigaction action {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (std::size_t i = 0; i < crash_signals.size(); ++i)
    sigaction(crash_signals[i].first, &action, &former_handlers_[i]);
}

CrashNotice::~CrashNotice() {
  {
    const std::lock_guard lock(mutex_);
    has_ended_ = true;
  }
  ending_.notify_one();
  watchdog_.join();
  restore_handlers();
  if (!signal_stack_.empty()) {
    stack_t none{};
    none.ss_flags = SS_DISABLE;
    sigaltstack(&none, nullptr);
  }
  current = nullptr;
}

void CrashNotice::begin(const CheckSpec& spec) {
  const std::lock_guard lock(mutex_);
  check_ = spec.id();
  elapsed_ = {};
}

void CrashNotice::print(std::string_view event, std::string_view detail) const {
  write_error({"atomicheck: the check ", check_, " ", event, detail, "\n"});
  if (computing_ != Op::none) {
    write_error({"  in ", is_function_ ? "the plain function" : "operator",
                 is_function_ ? "" : operator_of(computing_), ", on the host\n"});
    print_operand("  cell:    ", left_);
    print_operand("  operand: ", right_);
    write_error({"  Every sample, and every result of a few updates, must be a valid operand.",
                 is_function_ ? "\n" : " The option `only` leaves an operation out.\n"});
  }
  write_error({postscript_});
}

void CrashNotice::print_operand(std::string_view label,
                                const std::vector<std::byte>& operand) const {
  const std::uint64_t own = digest(operand.data(), operand.size(), type_.value_bits, 0);
  for (std::size_t i = 0; i < type_.samples.size(); ++i) {
    if (type_.digest(type_.samples[i]) == own) return write_error({label, sample_texts_[i], "\n"});
  }
  constexpr std::string_view digits = "0123456789abcdef";
  write_error({label, "a result of earlier updates, bytes"});
  for (const std::byte byte : operand) {
    const auto bits = static_cast<std::size_t>(byte);
    write_error({" ", digits.substr(bits / 16, 1), digits.substr(bits % 16, 1)});
  }
  write_error({"\n"});
}

void CrashNotice::note_operands(Op op, const void* cell, const void* operand, const void* expected,
                                void* to) {
  std::memcpy(current->left_.data(), cell, current->left_.size());
  std::memcpy(current->right_.data(), operand, current->right_.size());
  current->computing_ = op;
  current->type_.write_next(op, cell, operand, expected, to);
  current->computing_ = Op::none;
}

void CrashNotice::on_signal(int signal, siginfo_t* origin, void* /*context*/) {
  // Several threads of a kernel can crash at once. The others wait until the first has spoken.
  static std::atomic_flag speaking;
  if (speaking.test_and_set()) {
    while (speaking.test()) sleep(1);
  } else {
    for (const auto& [number, name] : crash_signals) {
      if (number == signal) current->print("crashed with ", name);
    }
    current->restore_handlers();
    speaking.clear();
  }
  // A fault happens again on return, and so reaches the former handler. A sent signal does not.
  if (origin->si_code <= 0) raise(signal);
}

// Counts ticks and reads no clock, so that the time of a suspended job does not count.
void CrashNotice::watch(Seconds timeout) {
  constexpr std::chrono::milliseconds tick{100};
  std::unique_lock lock(mutex_);
  while (!ending_.wait_for(lock, tick, [&] { return has_ended_; })) {
    elapsed_ += tick;
    if (elapsed_ <= timeout) continue;
    print("hangs: it has run for longer than the option `timeout_seconds` allows");
    restore_handlers();
    std::abort();
  }
}

void CrashNotice::restore_handlers() const {
  for (std::size_t i = 0; i < crash_signals.size(); ++i)
    sigaction(crash_signals[i].first, &former_handlers_[i], nullptr);
}

}  // namespace atomicheck::detail
