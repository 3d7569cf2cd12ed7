// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/user/crash_notice.hpp"

#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "atomicheck/support/text.hpp"
#include "atomicheck/user/select_calls.hpp"

namespace atomicheck::detail {
namespace {

const char* name_of_signal(int signal) {
  switch (signal) {
    case SIGFPE: return "SIGFPE";
    case SIGSEGV: return "SIGSEGV";
    case SIGBUS: return "SIGBUS";
    case SIGILL: return "SIGILL";
    default: return "SIGABRT";
  }
}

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
      left_(type_.size),
      right_(type_.size) {
  for (const Value& sample : type_.samples) {
    sample_texts_.push_back(
        "samples[" + std::to_string(sample_texts_.size()) + "], " +
        printable(type_.print != nullptr ? type_.text(sample) : type_.text_with_bits(sample)));
  }
  current = this;
  prepared.target.type.write_next = note_operands;
  guard_.emplace(std::vector{SIGFPE, SIGSEGV, SIGBUS, SIGILL, SIGABRT}, on_signal, SA_ONSTACK);
  watchdog_ = std::async(std::launch::async, &CrashNotice::watch, this, timeout, end_.get_future());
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
    current->print("crashed with ", name_of_signal(signal));
    current->guard_->restore_handlers();
    speaking.clear();
  }
  // A fault happens again on return, and so reaches the former handler. A sent signal does not.
  if (origin->si_code <= 0) raise(signal);
}

// Counts ticks and reads no clock, so that the time of a suspended job does not count.
void CrashNotice::watch(Seconds timeout, const std::future<void>& end) {
  constexpr std::chrono::milliseconds tick{100};
  while (end.wait_for(tick) == std::future_status::timeout) {
    const std::lock_guard lock(mutex_);
    elapsed_ += tick;
    if (elapsed_ <= timeout) continue;
    print("hangs: it has run for longer than the option `timeout_seconds` allows");
    guard_->restore_handlers();
    std::abort();
  }
}

}  // namespace atomicheck::detail
