// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/containers/ending.hpp"

#include <fcntl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>

#include "atomicheck/support/child_process.hpp"
#include "atomicheck/support/signals.hpp"

namespace atomicheck::detail::containers {
namespace {

// Apart from the codes with which others end a process.
constexpr int first_ending_code = 100;

[[noreturn]] void end_as(Ending ending) { _exit(first_ending_code + static_cast<int>(ending)); }

}  // namespace

std::ostream& operator<<(std::ostream& stream, Ending ending) {
  constexpr std::array names{"a return", "an abort", "a hang", "a crash"};
  return stream << names.at(static_cast<std::size_t>(ending));
}

Ending ending_of(const std::function<void()>& call, double seconds) {
  ChildProcess child;
  if (child.is_child()) {
    exit_quietly_on_signals();
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    std::signal(SIGABRT, [](int) { end_as(Ending::aborts); });
    std::signal(SIGVTALRM, [](int) { end_as(Ending::spins); });
    set_timer(ITIMER_VIRTUAL, seconds);
    try {
      call();
    } catch (...) {
      end_as(Ending::crashes);
    }
    end_as(Ending::returns);
  }
  // The child sends nothing, so this waits for its end.
  char nothing = 0;
  child.transfer(nothing);
  const int status = child.kill();
  const int code = WIFEXITED(status) ? WEXITSTATUS(status) - first_ending_code : -1;
  return code >= 0 && code < static_cast<int>(Ending::crashes) ? static_cast<Ending>(code)
                                                               : Ending::crashes;
}

}  // namespace atomicheck::detail::containers
