// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/support/signals.hpp"

#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>

namespace atomicheck::detail {

SignalGuard::SignalGuard(const std::vector<int>& signals, Handler handler, int flags) {
  if ((flags & SA_ONSTACK) != 0) {
    constexpr std::size_t stack_size = 1 << 20;
    stack_ = std::make_unique_for_overwrite<char[]>(stack_size);
    const stack_t stack{stack_.get(), 0, stack_size};
    sigaltstack(&stack, &former_stack_);
  }
  struct sigaction action {};
  action.sa_sigaction = handler;
  action.sa_flags = SA_SIGINFO | flags;
  for (const int signal : signals)
    sigaction(signal, &action, &former_handlers_.emplace_back(signal, action).second);
}

SignalGuard::~SignalGuard() {
  restore_handlers();
  if (stack_ != nullptr) sigaltstack(&former_stack_, nullptr);
}

void SignalGuard::restore_handlers() const {
  for (const auto& [signal, former] : former_handlers_) sigaction(signal, &former, nullptr);
}

void exit_quietly_on_signals() {
  for (const int signal :
       {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP, SIGTERM, SIGINT, SIGHUP})
    std::signal(signal, [](int) { _exit(1); });
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
}

void set_timer(int timer, double seconds, int interval_microseconds) {
  const auto microseconds = static_cast<std::int64_t>(1e6 * std::clamp(seconds, 0.0, 1e8)) + 1;
  itimerval times{{0, interval_microseconds}, {}};
  times.it_value.tv_sec = microseconds / 1'000'000;
  times.it_value.tv_usec = microseconds % 1'000'000;
  setitimer(timer, &times, nullptr);
}

}  // namespace atomicheck::detail
