// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/runner/interrupt.hpp"

#include <unistd.h>

#include <csignal>
#include <initializer_list>

namespace atomicheck::detail {
namespace {

volatile std::sig_atomic_t received = 0;

void handle_interrupts(void (*handler)(int), int flags) {
  struct sigaction action {};
  action.sa_handler = handler;
  action.sa_flags = flags;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction inherited {};
    sigaction(signal, nullptr, &inherited);
    const bool under_nohup = signal == SIGHUP && inherited.sa_handler == SIG_IGN;
    if (!under_nohup) sigaction(signal, &action, nullptr);
  }
}

}  // namespace

void catch_interrupts() {
  handle_interrupts([](int signal) { received = signal; }, SA_RESTART);
}

void catch_interrupts_briefly() {
  constexpr unsigned grace_seconds = 10;
  const auto note_and_set_alarm = [](int signal) {
    if (received == 0) alarm(grace_seconds);
    received = signal;
  };
  handle_interrupts(note_and_set_alarm, SA_RESTART);
}

void ignore_interrupts() { handle_interrupts(SIG_IGN, 0); }

int interruption() { return received; }

}  // namespace atomicheck::detail
