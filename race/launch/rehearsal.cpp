// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Runs the launch of check_kernel in a child process. Neither its writes nor its findings reach the
// application, which gets an answer through a pipe.

#include "atomicheck/user/kernel/rehearsal.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <system_error>

#include "race/launch/launch.hpp"
#include "race/launch/trial.hpp"
#include "race/launch/update_counts.hpp"
#include "race/report/finding.hpp"
#include "race/rules/findings.hpp"
#include "race/rules/unfinished.hpp"

namespace atomicheck::race {
namespace {

// One end of the pipe. The same calls write an answer in the child, and read it in the caller.
class AnswerPipe {
 public:
  AnswerPipe(int file, bool is_child) : file_(file), is_child_(is_child) {}

  // Returns false if it broke off.
  bool pass(Rehearsed& answer, const Rehearsal& rehearsal) {
    pass_value(answer.end);
    pass_items(answer.why);
    pass_value(answer.iterations);
    pass_value(answer.writes);
    pass_items(answer.hottest);
    pass_size(answer.findings);
    for (Rehearsed::Finding& finding : answer.findings) {
      pass_items(finding.rule);
      pass_items(finding.text);
    }
    for (const auto& [from, to] : rehearsal.copies) {
      if (answer.end == Rehearsed::End::finished)
        pass_bytes(is_child_ ? from.data() : to, from.size());
    }
    return is_whole_;
  }

 private:
  void pass_bytes(void* data, std::size_t size) {
    for (auto* at = static_cast<char*>(data); size > 0 && is_whole_;) {
      const ssize_t count = is_child_ ? ::write(file_, at, size) : ::read(file_, at, size);
      is_whole_ = count > 0 || (count < 0 && errno == EINTR);
      at += std::max<ssize_t>(count, 0);
      size -= std::max<ssize_t>(count, 0);
    }
  }

  template <class T>
  void pass_value(T& value) {
    pass_bytes(&value, sizeof value);
  }

  template <class Items>
  void pass_size(Items& items) {
    std::size_t size = items.size();
    pass_value(size);
    items.resize(is_whole_ ? size : 0);
  }

  template <class Items>
  void pass_items(Items& items) {
    pass_size(items);
    pass_bytes(items.data(), items.size() * sizeof items[0]);
  }

  int file_;
  bool is_child_;
  bool is_whole_ = true;
};

struct {
  const Rehearsal* rehearsal = nullptr;
  int pipe = -1;
  const RangeLaunch* range = nullptr;
  const TeamLaunch* team = nullptr;
  UpdateCounts* counts = nullptr;
  std::int64_t iterations = 0;  // that have ended
  std::uint64_t writes = 0;
  int late_ticks = 0;
} rehearsing;

void set_timer(double seconds) {
  const auto microseconds = static_cast<std::int64_t>(1e6 * std::clamp(seconds, 1e-6, 1e8)) + 1;
  const itimerval timer{{0, 2000}, {microseconds / 1'000'000, microseconds % 1'000'000}};
  setitimer(ITIMER_REAL, &timer, nullptr);
}

// From a signal handler this is not safe, but a child that hangs in it is ended by the timer.
[[noreturn]] void end_rehearsal(Rehearsed::End end, const std::string& why = {},
                                bool has_findings = true) {
  mode = Mode::idle;
  set_timer(600);
  std::signal(SIGALRM, SIG_DFL);
  Rehearsed answer{end, why, rehearsing.iterations, rehearsing.writes, {}, {}};
  if (has_findings && !rehearsing.rehearsal->order) {
    for (const Finding& finding : describe_findings())
      answer.findings.push_back({finding.rule, finding.text});
    answer.hottest = rehearsing.counts->hottest();
  }
  AnswerPipe(rehearsing.pipe, true).pass(answer, *rehearsing.rehearsal);
  _exit(0);
}

// It waits for a tick in the kernel's own code, where the checker's records are in order.
void on_tick(int /*signal*/) {
  const bool is_in_kernel = mode == Mode::kernel;
  if (is_in_kernel || rehearsing.rehearsal->order || ++rehearsing.late_ticks == 500)
    end_rehearsal(Rehearsed::End::out_of_time, {}, is_in_kernel);
}

void on_crash(int signal, siginfo_t* details, void* /*context*/) {
  if (signal == SIGSEGV && details->si_code == SEGV_ACCERR) {
    end_rehearsal(Rehearsed::End::not_checked,
                  "the kernel touched memory that is protected, or wrote memory that is shared "
                  "with another process");
  }
  end_rehearsal(Rehearsed::End::crashed,
                fmt::format("the kernel was ended by signal {} ({})", signal, strsignal(signal)));
}

void catch_ends() {
  constexpr std::size_t stack_size = 1 << 20;
  const stack_t stack{new char[stack_size], 0, stack_size};
  sigaltstack(&stack, nullptr);
  struct sigaction action {};
  action.sa_sigaction = on_crash;
  action.sa_flags = SA_ONSTACK | SA_SIGINFO | SA_RESETHAND;
  sigaddset(&action.sa_mask, SIGALRM);
  for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP})
    sigaction(signal, &action, nullptr);
  for (const int signal : {SIGTERM, SIGINT, SIGHUP, SIGCHLD}) std::signal(signal, SIG_DFL);
  action = {};
  action.sa_handler = on_tick;
  action.sa_flags = SA_RESTART;
  sigaction(SIGALRM, &action, nullptr);
  sigprocmask(SIG_SETMASK, &action.sa_mask, nullptr);
  set_timer(rehearsing.rehearsal->seconds);
}

// The caller asks whether iterations can race, so those on Serial count as parallel too.
void rehearse_range(const RangeLaunch& given) {
  rehearsing.range = &given;
  RangeLaunch launch = given;
  launch.in_order = false;
  launch.body = [](const void* functor, void* value, std::int64_t index,
                   const std::int64_t* point) {
    rehearsing.range->body(functor, value, index, point);
    ++rehearsing.iterations;
  };
  if (const auto& order = rehearsing.rehearsal->order) {
    launch.rank = 1;
    launch.lower[0] = 0;
    launch.extent[0] = order->count;
    launch.body = [](const void* functor, void* value, std::int64_t place, const std::int64_t*) {
      const Pause unchecked;
      const RangeLaunch& own = *rehearsing.range;
      std::int64_t point[most_dimensions] = {};
      std::int64_t rest = (*rehearsing.rehearsal->order)[place];
      for (int dimension = own.rank - 1; dimension >= 0; rest /= own.extent[dimension--])
        point[dimension] = own.lower[dimension] + rest % own.extent[dimension];
      own.body(functor, value, point[0], point);
    };
  }
  run(launch);
}

void rehearse_teams(const TeamLaunch& given) {
  rehearsing.team = &given;
  TeamLaunch launch = given;
  launch.in_order = false;
  if (rehearsing.rehearsal->any_team_size) {
    launch.any_size = true;
    launch.size_was_seen = false;
    launch.team_size = automatic_team_size();
  }
  if (rehearsing.rehearsal->order) launch.any_size = false;  // other sizes were tried already
  launch.body = [](const void* functor, void* value, const TeamThread& thread) {
    TeamThread own = thread;
    if (const auto& order = rehearsing.rehearsal->order)
      own.league_rank = static_cast<int>((*order)[thread.league_rank]);
    rehearsing.team->body(functor, value, own);
    if (thread.rank == thread.size - 1) ++rehearsing.iterations;
  };
  run(launch);
}

void note_rehearsed_write(Address address, std::size_t size) {
  ++rehearsing.writes;
  if (!rehearsing.rehearsal->order) rehearsing.counts->add(address, size, actors.index());
}

[[noreturn]] void rehearse_in_child(const Rehearsal& rehearsal, int pipe) {
  mode = Mode::idle;
  rehearsing.rehearsal = &rehearsal;
  rehearsing.pipe = pipe;
  try {
    // Its owner is the caller's thread, which has another id here.
    unfinished = {};
    findings = {};
    kernels.clear();
    rehearsing.counts = new UpdateCounts(rehearsal.counted);
    overrides = {rehearse_range, rehearse_teams, note_rehearsed_write,
                 [] { end_rehearsal(Rehearsed::End::stuck); }};
    trial::cut_off(pipe);
    catch_ends();
    rehearsal.launch();
  } catch (const std::exception& error) {
    end_rehearsal(Rehearsed::End::not_checked, std::string("the launch threw: ") + error.what(),
                  rehearsing.counts != nullptr);
  } catch (...) {
    end_rehearsal(Rehearsed::End::not_checked, "the launch threw");
  }
  for (const auto& [key, kernel] : kernels) {
    if (kernel.unchecked_launches > 0)
      end_rehearsal(Rehearsed::End::not_checked, kernel.why_unchecked);
  }
  end_rehearsal(Rehearsed::End::finished);
}

}  // namespace

Rehearsed rehearse(const Rehearsal& rehearsal) {
  const std::lock_guard lock(checker_mutex);
  has_rehearsed = true;
  int ends[2];
  if (pipe2(ends, O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category(), "atomicheck: cannot make a pipe");
  const pid_t process = fork();
  if (process == 0) rehearse_in_child(rehearsal, ends[1]);
  const int error = errno;
  close(ends[1]);
  Rehearsed answer;
  const bool is_whole = AnswerPipe(ends[0], false).pass(answer, rehearsal);
  close(ends[0]);
  if (process < 0)
    throw std::system_error(error, std::generic_category(), "atomicheck: cannot fork");
  while (waitpid(process, nullptr, 0) < 0 && errno == EINTR) {
  }
  if (is_whole) return answer;
  answer = {};
  answer.why = "its process ended without an answer: it called exit, or ran out of memory";
  return answer;
}

}  // namespace atomicheck::race
