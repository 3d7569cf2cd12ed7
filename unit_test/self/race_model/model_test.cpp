// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Holds the race checker to a model that lists every access of a kernel and tries every pair.

#include <gtest/gtest.h>

#include <algorithm>
#include <bitset>
#include <map>
#include <set>
#include <tuple>

#include "unit_test/self/program.hpp"
#include "unit_test/self/race_model/drawn_kernel.hpp"

namespace atomicheck::testing {
namespace {

using Earlier = std::bitset<64>;  // by the numbers of accesses

struct Event {
  DrawnAccess access;  // with its final offset
  int actor = 0;
  int phase = 0;
  // Equal for work that is certain to be on one thread.
  std::pair<int, int> thread = {};
  // The statement and iteration of a vector range, and the lane.
  std::pair<int, int> vector_range = {-1, -1};
  int lane = 0;
  Earlier synchronised = {};
};

std::vector<Event> events_of_iterations(const DrawnKernel& kernel) {
  std::vector<Event> events;
  std::map<int, Earlier> carried;  // by each lock
  for (int actor = 0; actor < std::ssize(kernel.programs); ++actor) {
    Earlier known;
    Earlier observed;
    Earlier fenced;
    for (const Statement& statement : kernel.programs[actor]) {
      if (statement.construct == Construct::access) {
        events.push_back({.access = statement.access, .actor = actor, .synchronised = known});
        known.set(events.size() - 1);
      } else if (statement.construct == Construct::fence) {
        fenced = known |= observed;
      } else {
        if (statement.construct == Construct::lock) observed |= carried[statement.count];
        carried[statement.count] |= fenced;
      }
    }
  }
  return events;
}

void add_events_of_team(const DrawnKernel& kernel, Family family, int team,
                        std::vector<Event>& events) {
  int phase = 0;
  int number = 0;
  for (const Statement& statement : kernel.programs[0]) {
    const auto add = [&](int index, std::pair<int, int> thread) -> Event& {
      DrawnAccess access = statement.access;
      access.offset += access.stride * index + access.team_stride * team;
      return events.emplace_back(Event{access, team, phase, thread});
    };
    // A kernel that asks for its rank may rely on where its iterations fall.
    const auto thread_of = [&](int index) {
      const bool is_known = index == 0 || kernel.team_size == 1 || family == Family::ranked_teams;
      return is_known ? std::pair(0, index % kernel.team_size) : std::pair(statement.count, index);
    };
    ++number;
    phase += statement.construct == Construct::barrier ? 1 : 0;
    if (statement.construct == Construct::single) add(0, {0, 0});
    for (int rank = 0; statement.construct == Construct::access && rank < kernel.team_size; ++rank)
      add(rank, {0, rank});
    for (int index = 0; index < statement.count; ++index) {
      if (statement.construct == Construct::thread_range) add(index, thread_of(index));
      for (int lane = 0; statement.construct == Construct::vector_range && lane < statement.lanes;
           ++lane) {
        Event& event = add(index * statement.lanes + lane, thread_of(index));
        event.vector_range = {number, index};
        event.lane = lane;
      }
    }
  }
}

bool conflict(const DrawnAccess& a, const DrawnAccess& b) {
  const auto only_reads = [](Action action) {
    return action == Action::read || action == Action::atomic_load;
  };
  if (a.offset >= b.offset + b.size || b.offset >= a.offset + a.size) return false;
  if (only_reads(a.action) && only_reads(b.action)) return false;
  if (a.action == Action::set_flag && b.action == Action::set_flag) return false;
  return a.action < Action::atomic_load || b.action < Action::atomic_load || a.size != b.size;
}

bool are_unordered(const Event& a, const Event& b) {
  if (a.actor != b.actor) return true;
  return a.phase == b.phase &&
         (a.thread != b.thread || (a.vector_range == b.vector_range && a.lane != b.lane));
}

// A read of a flag after its own iteration has set it sees that value in any order.
bool reads_own_flag(const std::vector<Event>& events, std::size_t number) {
  const Event& read = events[number];
  return read.access.action == Action::read &&
         std::any_of(events.begin(), events.begin() + number, [&](const Event& other) {
           return other.actor == read.actor && other.access.action == Action::set_flag &&
                  other.access.offset == read.access.offset;
         });
}

bool has_race(const DrawnKernel& kernel, Family family) {
  std::vector<Event> events;
  if (kernel.teams == 0) events = events_of_iterations(kernel);
  for (int team = 0; team < kernel.teams; ++team) add_events_of_team(kernel, family, team, events);
  for (std::size_t later = 0; later < events.size(); ++later) {
    for (std::size_t earlier = 0; earlier < later; ++earlier) {
      if (conflict(events[earlier].access, events[later].access) &&
          are_unordered(events[earlier], events[later]) &&
          (kernel.teams > 0 || !events[later].synchronised[earlier]) &&
          !reads_own_flag(events, earlier) && !reads_own_flag(events, later))
        return true;
    }
  }
  return false;
}

void expect_the_models_verdicts(Family family) {
  const Folder folder;
  const Finished finished =
      run({"ATOMICHECK_RESULTS=" + folder / "results.json", "OMP_NUM_THREADS=1",
           program("atomicheck-race-drawn"), std::to_string(static_cast<int>(family))});
  ASSERT_EQ(finished.code, 66) << finished.output;
  std::set<std::string> reported;
  const nlohmann::json results = folder.json("results.json");
  for (const nlohmann::json& check : results["checks"]) {
    if (check["outcome"] == "fail" && check["symptom"] != "check_then_act")
      reported.insert(check["facts"]["kernel"]);
  }
  int racy = 0;
  for (int number = 0; number < kernels_of_a_family; ++number) {
    const DrawnKernel kernel = draw_kernel(family, number);
    const bool expected = has_race(kernel, family);
    racy += expected ? 1 : 0;
    EXPECT_EQ(reported.contains(kernel.label), expected) << kernel.label;
  }
  // Or the draws would test only one side.
  EXPECT_GT(racy, kernels_of_a_family / 5);
  EXPECT_LT(racy, kernels_of_a_family * 4 / 5);
}

TEST(RaceModel, AgreesOnAccessesOfAnySize) { expect_the_models_verdicts(Family::bytes); }
TEST(RaceModel, AgreesOnTeams) { expect_the_models_verdicts(Family::teams); }
TEST(RaceModel, AgreesOnTeamsThatAskForTheirRank) {
  expect_the_models_verdicts(Family::ranked_teams);
}
TEST(RaceModel, AgreesOnLocksAndFences) { expect_the_models_verdicts(Family::locks); }

}  // namespace
}  // namespace atomicheck::testing
