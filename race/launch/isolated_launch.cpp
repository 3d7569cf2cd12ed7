// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Runs the launch of check_kernel in a child process. Neither its writes nor its findings reach the
// application, which gets an answer through a socket.

#include "atomicheck/user/kernel/isolated_launch.hpp"

#include <fmt/format.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "atomicheck/support/signals.hpp"
#include "race/launch/launch.hpp"
#include "race/launch/trial.hpp"
#include "race/report/finding.hpp"
#include "race/rules/findings.hpp"
#include "race/rules/unfinished.hpp"

namespace atomicheck::race {
namespace {

// How many iterations or teams update each cell of the outputs.
class UpdateCounts {
 public:
  explicit UpdateCounts(const std::vector<IsolatedLaunch::Cells>& outputs) {
    for (const auto& [bytes, cell_size] : outputs) {
      // Its pages cost nothing until they are written.
      void* const counts = std::calloc(bytes.size() / cell_size + 1, sizeof(Count));
      if (counts == nullptr) throw std::bad_alloc();
      outputs_.push_back({bytes, cell_size, {static_cast<Count*>(counts), std::free}});
    }
  }

  void add(Address address, std::size_t size, std::int64_t actor) {
    for (Output& output : outputs_) {
      const std::size_t offset = address - reinterpret_cast<Address>(output.bytes.data());
      if (offset >= output.bytes.size()) continue;
      const std::size_t end = std::min(offset + size, output.bytes.size());
      for (std::size_t cell = offset / output.cell_size; cell * output.cell_size < end; ++cell) {
        Count& count = output.counts[cell];
        if (count.actors == 0 || count.last != static_cast<std::uint32_t>(actor)) ++count.actors;
        count.last = static_cast<std::uint32_t>(actor);
      }
      return;
    }
  }

  // Up to five of those that several update.
  std::vector<IsolatedResult::HotCell> hottest() const {
    constexpr std::size_t most = 5;
    std::vector<IsolatedResult::HotCell> cells;
    for (const Output& output : outputs_) {
      for (std::size_t cell = 0; cell * output.cell_size < output.bytes.size(); ++cell) {
        const std::int64_t updaters = output.counts[cell].actors;
        if (updaters <= (cells.size() < most ? 1 : cells.back().iterations)) continue;
        const auto place = std::ranges::upper_bound(cells, updaters, std::greater<>(),
                                                    &IsolatedResult::HotCell::iterations);
        cells.insert(place, {updaters, &output.bytes[cell * output.cell_size]});
        if (cells.size() > most) cells.pop_back();
      }
    }
    return cells;
  }

 private:
  struct Count {
    std::uint32_t actors;
    std::uint32_t last;
  };
  struct Output {
    std::span<std::byte> bytes;
    std::size_t cell_size;
    std::unique_ptr<Count[], void (*)(void*)> counts;
  };

  std::vector<Output> outputs_;
};

// The same calls send an answer in the child, and receive it in the caller. False if it broke off.
bool transfer(const detail::ChildProcess& process, IsolatedResult& answer,
              const IsolatedLaunch& request) {
  const auto size_of = [&](auto& items) {
    std::size_t size = items.size();
    if (!process.transfer(size)) return false;
    items.resize(size);
    return true;
  };
  const auto all_of = [&](auto& items) {
    return size_of(items) && process.transfer(items.data(), items.size() * sizeof items[0]);
  };
  bool is_whole = process.transfer(answer.end) && all_of(answer.why) &&
                  process.transfer(answer.iterations) && process.transfer(answer.writes) &&
                  all_of(answer.hottest) && size_of(answer.findings);
  for (auto& [rule, text] : answer.findings) is_whole = is_whole && all_of(rule) && all_of(text);
  if (answer.end != IsolatedResult::End::finished) return is_whole;
  for (const auto& [from, to] : request.copies)
    is_whole = is_whole && process.transfer(process.is_child() ? from.data() : to, from.size());
  return is_whole;
}

struct {
  const IsolatedLaunch* request = nullptr;
  const detail::ChildProcess* process = nullptr;
  const RangeLaunch* range = nullptr;
  const TeamLaunch* team = nullptr;
  UpdateCounts* counts = nullptr;
  std::int64_t iterations = 0;  // that have ended
  std::uint64_t writes = 0;
  int late_ticks = 0;
} isolated;

// From a signal handler this is not safe, but a child that hangs in it is ended by the timer.
[[noreturn]] void answer_and_exit(IsolatedResult::End end, const std::string& why = {},
                                  bool has_findings = true) {
  mode = Mode::idle;
  detail::set_timer(ITIMER_REAL, 600);
  std::signal(SIGALRM, SIG_DFL);
  IsolatedResult answer{end, why, isolated.iterations, isolated.writes, {}, {}};
  if (has_findings && !isolated.request->order) {
    for (const Finding& finding : describe_findings())
      answer.findings.push_back({finding.rule, finding.text});
    answer.hottest = isolated.counts->hottest();
  }
  transfer(*isolated.process, answer, *isolated.request);
  _exit(0);
}

// It waits for a tick in the kernel's own code, where the checker's records are in order.
void on_tick(int /*signal*/, siginfo_t* /*details*/, void* /*context*/) {
  const bool is_in_kernel = mode == Mode::kernel;
  if (is_in_kernel || isolated.request->order || ++isolated.late_ticks == 500)
    answer_and_exit(IsolatedResult::End::out_of_time, {}, is_in_kernel);
}

void on_crash(int signal, siginfo_t* details, void* /*context*/) {
  if (signal == SIGSEGV && details->si_code == SEGV_ACCERR) {
    answer_and_exit(IsolatedResult::End::not_checked,
                    "the kernel touched memory that is protected, or wrote memory that is shared "
                    "with another process");
  }
  answer_and_exit(IsolatedResult::End::crashed,
                  fmt::format("the kernel was ended by signal {} ({})", signal, strsignal(signal)));
}

// The caller asks whether iterations can race, so those on Serial count as parallel too.
void take_range(const RangeLaunch& given) {
  isolated.range = &given;
  RangeLaunch launch = given;
  launch.in_order = false;
  launch.body = [](const void* functor, void* value, std::int64_t index,
                   const std::int64_t* point) {
    isolated.range->body(functor, value, index, point);
    ++isolated.iterations;
  };
  if (const auto& order = isolated.request->order) {
    launch.rank = 1;
    launch.lower[0] = 0;
    launch.extent[0] = order->count;
    launch.body = [](const void* functor, void* value, std::int64_t place, const std::int64_t*) {
      const Pause unchecked;
      const RangeLaunch& own = *isolated.range;
      std::int64_t point[most_dimensions] = {};
      std::int64_t rest = (*isolated.request->order)[place];
      for (int dimension = own.rank - 1; dimension >= 0; rest /= own.extent[dimension--])
        point[dimension] = own.lower[dimension] + rest % own.extent[dimension];
      own.body(functor, value, point[0], point);
    };
  }
  run(launch);
}

void take_teams(const TeamLaunch& given) {
  isolated.team = &given;
  TeamLaunch launch = given;
  launch.in_order = false;
  if (isolated.request->any_team_size) {
    launch.any_size = true;
    launch.size_was_seen = false;
    launch.team_size = automatic_team_size();
  }
  if (isolated.request->order) launch.any_size = false;  // other sizes were tried already
  launch.body = [](const void* functor, void* value, const TeamThread& thread) {
    TeamThread own = thread;
    if (const auto& order = isolated.request->order)
      own.league_rank = static_cast<int>((*order)[thread.league_rank]);
    isolated.team->body(functor, value, own);
    if (thread.rank == thread.size - 1) ++isolated.iterations;
  };
  run(launch);
}

void count_write(Address address, std::size_t size) {
  ++isolated.writes;
  if (!isolated.request->order) isolated.counts->add(address, size, actors.index());
}

[[noreturn]] void live_as_child(const IsolatedLaunch& request,
                                const detail::ChildProcess& process) {
  mode = Mode::idle;
  isolated.request = &request;
  isolated.process = &process;
  try {
    // Its owner is the caller's thread, which has another id here.
    unfinished = {};
    findings = {};
    kernels.clear();
    isolated.counts = new UpdateCounts(request.counted);
    overrides = {take_range, take_teams, count_write,
                 [] { answer_and_exit(IsolatedResult::End::stuck); }};
    trial::cut_off(process);
    std::signal(SIGCHLD, SIG_DFL);
    static const detail::SignalGuard crashes({SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP},
                                             on_crash, SA_ONSTACK | SA_RESETHAND);
    static const detail::SignalGuard ticks({SIGALRM}, on_tick, SA_RESTART | SA_NODEFER);
    detail::set_timer(ITIMER_REAL, request.seconds, 2000);
    request.launch();
  } catch (const std::exception& error) {
    answer_and_exit(IsolatedResult::End::not_checked,
                    std::string("the launch threw: ") + error.what(), isolated.counts != nullptr);
  } catch (...) {
    answer_and_exit(IsolatedResult::End::not_checked, "the launch threw");
  }
  for (const auto& [key, kernel] : kernels) {
    if (kernel.unchecked_launches > 0)
      answer_and_exit(IsolatedResult::End::not_checked, kernel.why_unchecked);
  }
  answer_and_exit(IsolatedResult::End::finished);
}

}  // namespace

IsolatedResult run_isolated(const IsolatedLaunch& request) {
  const std::lock_guard lock(checker_mutex);
  has_run_isolated = true;
  const detail::ChildProcess process;
  if (process.is_child()) live_as_child(request, process);
  IsolatedResult answer;
  if (transfer(process, answer, request)) return answer;
  answer = {};
  answer.why = "its process ended without an answer: it called exit, or ran out of memory";
  return answer;
}

}  // namespace atomicheck::race
