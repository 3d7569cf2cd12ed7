// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#include "atomicheck/engine/kernel/atomic_race_test.hpp"
#include "atomicheck/engine/target.hpp"

namespace atomicheck::detail {

// Spreads the threads of a script over teams. With cells in scratch memory, each team performs the
// whole script on a copy of its own, and one of them reports.
template <class Test>
struct RaceInTeams {
  Test test;
  LaunchArguments arguments;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    const Teams teams = arguments.teams;
    LaunchArguments own = arguments;
    if (!teams.use_scratch()) return run_nested(team, own, team.league_rank() * teams.width());

    own.cells = static_cast<std::byte*>(
        team.team_scratch(teams.scratch_level).get_shmem_aligned(arguments.image_size, cache_line));
    const bool reports =
        team.league_rank() == static_cast<int>(arguments.nonce % team.league_size());
    if (!reports) own.returned = own.tallies = nullptr;
    copy_cells(team, own.cells, arguments.first_cells);
    run_nested(team, own, 0);
    if (reports) copy_cells(team, arguments.cells, own.cells);
  }

  template <class Member>
  KOKKOS_FUNCTION void run_nested(const Member& team, const LaunchArguments& own, int first) const {
    const int size = own.teams.size;
    const int length = own.teams.vector_length;
    const auto run_lane = [&](int rank, int lane) {
      run_thread(own, first + rank * length + lane);
    };
    const auto run_lanes = [&](int rank) {
      Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, length),
                           [&](int lane) { run_lane(rank, lane); });
    };
    using Plane = Kokkos::Rank<2, Kokkos::Iterate::Right, Kokkos::Iterate::Right>;
    switch (own.teams.nesting) {
      case Nesting::thread_vector_range: return run_lanes(team.team_rank());
      case Nesting::team_thread_range:
        return Kokkos::parallel_for(Kokkos::TeamThreadRange(team, size), run_lanes);
      case Nesting::team_vector_range:
        return Kokkos::parallel_for(Kokkos::TeamVectorRange(team, size * length),
                                    [&](int index) { run_lane(0, index); });
      case Nesting::team_md_range:
        return Kokkos::parallel_for(Kokkos::TeamVectorMDRange<Plane, Member>(team, size, length),
                                    run_lane);
    }
  }

  ATOMICHECK_OUT_OF_LINE void run_thread(const LaunchArguments& own, int thread) const {
    if (thread >= own.threads) return;
    Tally tally;
    test.run(own, thread, tally);
    if (own.tallies != nullptr) own.tallies[thread] = tally;
  }

  template <class Member>
  KOKKOS_FUNCTION void copy_cells(const Member& team, std::byte* to, const std::byte* from) const {
    team.team_barrier();
    for (std::size_t i = team.team_rank(); i < arguments.image_size; i += team.team_size()) {
      to[i] = from[i];
    }
    team.team_barrier();
  }
};

template <class Execution, class Test>
Tally launch_teams(const Test& test, const LaunchArguments& arguments) {
  // A host has threads for only one team at a time.
  constexpr int scratch_copies = runs_on_host<Execution> ? 1 : 5;
  const Teams teams = arguments.teams;
  const int league = teams.use_scratch() ? scratch_copies
                                         : (arguments.threads + teams.width() - 1) / teams.width();
  Kokkos::TeamPolicy<Execution> policy(league, teams.size, teams.vector_length);
  policy.set_chunk_size(1);
  if (teams.use_scratch()) {
    policy.set_scratch_size(teams.scratch_level,
                            Kokkos::PerTeam(arguments.image_size + cache_line));
  }
  Kokkos::parallel_for("atomicheck::teams", policy, RaceInTeams<Test>{test, arguments});
  Execution().fence();
  return {};
}

template <class Execution, class S, class T>
Launcher team_launcher() {
  if constexpr (is_serial<Execution>) {
    return {};
  } else {
    return {Launcher::Kind::loop, [](const LaunchArguments& arguments) {
              return launch_teams<Execution>(test_for<Execution, AtomicRaceTest<S, T>>(),
                                             arguments);
            }};
  }
}

}  // namespace atomicheck::detail
