// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Notices a loop that waits for another actor, and lets that one run.

#include <string>
#include <string_view>

#include "race/launch/launch.hpp"
#include "race/report/process.hpp"
#include "race/rules/atomics.hpp"
#include "race/rules/findings.hpp"

namespace atomicheck::race {
namespace {

// Counts, so that the outcome is the same on a busy machine.
constexpr std::uint64_t polls_before_other_threads = 16;
constexpr std::uint64_t polls_before_other_iterations = 1 << 20;
constexpr std::uint64_t polls_before_giving_up = 1 << 26;

// Since the last write of anything.
struct {
  Step actor = 0;
  std::uint64_t writes = 0;
  std::uint64_t polls = 0;
  // One cell that comes up again and again tells a wait from a long search.
  Address cell = 0;
  std::uint64_t repeats = 0;
  std::uint64_t others = 0;
} waiting;

void wait_for_iterations(Address address, std::size_t size, SiteId site) {
  const std::string_view cell(pointer_to<char>(address), size);
  const std::string before(cell);
  while (cell == before && run_another_iteration()) {
  }
  if (cell != before) add_finding_here(Rule::wait, site, AccessKind::atomic_read, address, size);
}

}  // namespace

void note_poll(Address address, std::size_t size, SiteId site) {
  if (waiting.actor != clock.actor || waiting.writes != running.writes)
    waiting = {clock.actor, running.writes};
  if (address == waiting.cell) {
    ++waiting.repeats;
    waiting.others = 0;
  } else if (waiting.cell == 0 || ++waiting.others > 4096) {
    waiting.cell = address;
    waiting.repeats = waiting.others = 0;
  }

  const Pause pause;
  if (waiting.repeats >= polls_before_giving_up) {
    add_finding_here(Rule::deadlock, site, AccessKind::atomic_read, address, size);
    stop_application();
  }
  if (running.range == nullptr) {
    if (++waiting.polls % polls_before_other_threads == 0 && waiting.repeats > 0) yield_thread();
  } else if (address == waiting.cell && waiting.repeats == polls_before_other_iterations) {
    wait_for_iterations(address, size, site);
  }
}

}  // namespace atomicheck::race
