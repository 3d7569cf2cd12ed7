// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <csignal>
#include <memory>
#include <utility>
#include <vector>

namespace atomicheck::detail {

// While it lives, the signals go to the handler. With SA_ONSTACK among the flags, this thread gets
// a stack for that, since a runaway recursion leaves no room on its own.
class SignalGuard {
 public:
  using Handler = void (*)(int signal, siginfo_t* origin, void* context);

  SignalGuard(const std::vector<int>& signals, Handler handler, int flags = 0);
  ~SignalGuard();

  // A fault happens again when the handler returns, and after this it reaches the former one.
  void restore_handlers() const;

 private:
  std::vector<std::pair<int, struct sigaction>> former_handlers_;
  std::unique_ptr<char[]> stack_;
  stack_t former_stack_{};
};

// For a child process: a crash or an interrupt ends it without a core file, and without the
// application's handlers. No signal stays blocked.
void exit_quietly_on_signals();

// One of setitimer's timers, which after `seconds` repeats at the interval, if there is one.
void set_timer(int timer, double seconds, int interval_microseconds = 0);

}  // namespace atomicheck::detail
