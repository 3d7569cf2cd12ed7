// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// One thread waits in a loop for a flag. Its partner stores the flag only once the loop is running,
// and then says so in another word. A loop that sees that word, and still not the flag after many
// more looks, never will. A partner that does not get to run proves nothing.

#include <algorithm>
#include <cstddef>
#include <new>

#include "atomicheck/checks/call_sites/cases.hpp"
#include "atomicheck/checks/call_sites/judges.hpp"
#include "atomicheck/engine/evidence.hpp"
#include "atomicheck/engine/tripwire.hpp"

namespace atomicheck::detail::call_sites {
namespace {

using RawMailbox = Mailbox<Field>;

RawMailbox fresh_mailbox(const TypeModel& type, int partner, int most_looks, int grace) {
  RawMailbox box{};
  box.flag = {type, value_of(type, 1)};
  box.partner = partner;
  box.most_looks = most_looks;
  box.grace = grace;
  return box;
}

// On a device the two are further apart than the largest block.
RawMailbox wait_in_two_threads(const Site& site, const TypeModel& type) {
  RawMailbox box = site.space->is_device() ? fresh_mailbox(type, 2048, 1 << 16, 1 << 10)
                                           : fresh_mailbox(type, 1, 1 << 21, 1 << 14);
  site.run(std::as_writable_bytes(std::span(&box, 1)), box.partner + 1);
  return box;
}

// The partner runs while the loop is stopped at its third look, however busy the machine is.
RawMailbox wait_on_tripwire(const Site& site, const TypeModel& type) {
  const Tripwire tripwire;
  auto* box = new (tripwire.page()) RawMailbox(fresh_mailbox(type, 1, 64, 8));
  const Arguments arguments{box, box};
  int looks = 0;
  tripwire.watch([&] { site.on_host(arguments, 0); },
                 [&](std::size_t offset) {
                   if (offset == offsetof(RawMailbox, looks) && ++looks == 3)
                     site.on_host(arguments, 1);
                 });
  return *box;
}

RoundOutcome judge_wait(const Wait& wait, const RawMailbox& box) {
  const std::string spelling = wait.spelling;
  if (box.saw_flag == 0 && box.grace == 0) {
    return {failure("never-sees-store",
                    spelling + "\ndid not end after another thread had stored 2 in the flag: the "
                               "loop reads the flag only once, or from a stale cache")};
  }
  if (box.saw_flag != 0 && box.answered == 0) {
    return {failure("wrong-value", spelling + "\nended although the flag was still 1")};
  }
  if (box.saw_flag == 0) return {};
  std::string complaint;
  if (wait.handover != nullptr && box.partner_read != published_data) {
    complaint += "\nthe other thread missed a plain store from before the release";
  }
  if (wait.handover != nullptr && box.read_after != answered_data) {
    complaint += "\na plain load after the acquire missed the other thread's store";
  }
  if (complaint.empty()) return {std::nullopt, 1};
  return {failure("access-moved", spelling + complaint)};
}

}  // namespace

void add_wait(const Registration& to, const Wait& wait, const TypeModel& type) {
  const Site site = to.site;
  const bool can_trip = has_tripwire && site.on_host != nullptr;
  const std::string why_no_race = site.space->why_no_race();
  const auto run = [=, &type](const Effort& effort, Random& /*random*/) {
    if (can_trip && effort.tripwires) {
      const RoundOutcome outcome = judge_wait(wait, wait_on_tripwire(site, type));
      if (outcome.failure) return *outcome.failure;
      if (outcome.evidence > 0) return Result(Outcome::pass);
    }
    if (!why_no_race.empty()) return Result(Outcome::skipped, why_no_race);
    // What the compiler made of the loop is the same in every round.
    Effort few = effort;
    few.race_time = {};
    few.evidence = std::min(effort.evidence, 3);
    return run_until_evidence(*site.space, few,
                              [&](const Round& /*round*/) {
                                return judge_wait(wait, wait_in_two_threads(site, type));
                              })
        .result("the threads hardly met: the flag was stored during the loop");
  };
  const bool by_fences = wait.subject == std::string_view("kokkos");
  Check& check =
      wait.handover == nullptr
          ? to.add(wait.subject, wait.call, type, "wait", run)
          : to.add(wait.subject, {wait.handover, Topic::order(by_fences, {wait.call.op})}, type,
                   "handover", run);
  // The partner sets the flag by a store.
  Names& uses = check.spec.topic.uses;
  if (!is_among("store", uses)) uses.insert(uses.begin(), "store");
  check.concurrent = !can_trip && why_no_race.empty();
  if (!can_trip) check.skip_reason = why_no_race;
}

}  // namespace atomicheck::detail::call_sites
