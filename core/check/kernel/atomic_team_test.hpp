#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#include "../launch.hpp"
#include "atomic_race_test.hpp"
#include "spaces.hpp"

namespace atomicheck::detail {

// Spreads the threads of a script over teams. With cells in scratch memory, each team performs the
// whole script on a copy of its own, and one of them reports.
template <class Subject, class T>
struct AtomicTeamTest {
  Performance performance;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    const Teams teams = performance.teams;
    const bool in_scratch = teams.scratch_level != Teams::no_scratch;
    const bool reports = !in_scratch || team.league_rank() == static_cast<int>(performance.nonce %
                                                                               team.league_size());
    AtomicRaceTest<Subject, T> test{performance};
    if (in_scratch) {
      test.performance.cells =
          static_cast<std::byte*>(team.team_scratch(teams.scratch_level)
                                      .get_shmem_aligned(performance.image_size, cache_line));
      if (!reports) test.performance.returned = nullptr;
      copy_cells(team, test.performance.cells, performance.first_cells);
    }
    const int rank = (in_scratch ? 0 : team.league_rank() * teams.size) + team.team_rank();
    Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, teams.vector_length), [&](int lane) {
      const int thread = rank * teams.vector_length + lane;
      if (thread >= performance.threads) return;
      Tally tally;
      test(thread, tally);
      if (reports) performance.tallies[thread] = tally;
    });
    if (in_scratch && reports) copy_cells(team, performance.cells, test.performance.cells);
  }

  template <class Member>
  KOKKOS_FUNCTION void copy_cells(const Member& team, std::byte* to, const std::byte* from) const {
    team.team_barrier();
    for (std::size_t i = team.team_rank(); i < performance.image_size; i += team.team_size()) {
      to[i] = from[i];
    }
    team.team_barrier();
  }
};

template <class Execution, class Subject, class T>
Tally race_in_teams(const Performance& performance) {
  // A host has threads for only one team at a time.
  constexpr int scratch_copies = runs_on_host<Execution> ? 1 : 5;
  const Teams teams = performance.teams;
  const bool in_scratch = teams.scratch_level != Teams::no_scratch;
  const int width = teams.size * teams.vector_length;
  const int league = in_scratch ? scratch_copies : (performance.threads + width - 1) / width;
  Kokkos::TeamPolicy<Execution> policy(league, teams.size, teams.vector_length);
  policy.set_chunk_size(1);
  if (in_scratch) {
    policy.set_scratch_size(teams.scratch_level,
                            Kokkos::PerTeam(performance.image_size + cache_line));
  }
  Kokkos::parallel_for("atomicheck::teams", policy, AtomicTeamTest<Subject, T>{performance});
  Execution().fence();
  return {};
}

}  // namespace atomicheck::detail
