// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The scratch memory of teams and threads.

#include "case.hpp"

namespace race_cases {

// All teams have equal data, so stale scratch looks right.
RACE_CASE(scratch_read_across_threads) {
  const Table out("out", league, width);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    const Scratch row(team.team_scratch(0), width);
    parallel_for(TeamThreadRange(team, width), [&](int j) {
      row(j) = j + 1;  // @a
    });
    if (!broken) team.team_barrier();
    parallel_for(TeamThreadRange(team, width), [&](int j) {
      out(team.league_rank(), j) = row((j + 1) % width);  // @b
    });
  };
  parallel_for("fluxes", teams_with_scratch(width), kernel);
  return each_is(out, [](int, int j) { return (j + 1) % width + 1; });
}

// After parthenon#136, whose kernels fill one pencil of scratch after another.
RACE_CASE(scratch_refilled_too_soon) {
  const Table out("out", league, width);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    const Scratch pencil(team.team_scratch(0), width);
    for (int k = 1; k <= 4; ++k) {
      parallel_for(TeamThreadRange(team, width), [&](int j) {
        pencil(j) = k;  // @a
      });
      team.team_barrier();
      parallel_for(TeamThreadRange(team, width), [&](int j) {
        out(team.league_rank(), j) += pencil(width - 1 - j);  // @b
      });
      if (!broken) team.team_barrier();
    }
  };
  parallel_for("pencils", teams_with_scratch(width), kernel);
  return all_are(out, 10);
}

RACE_CASE(second_level_read_across_threads) {
  const Table out("out", league, width);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    const Scratch row(team.team_scratch(1), width);
    parallel_for(TeamThreadRange(team, width), [&](int j) {
      row(j) = team.league_rank();  // @a
    });
    if (!broken) team.team_barrier();
    parallel_for(TeamThreadRange(team, width), [&](int j) {
      out(team.league_rank(), j) = row(width - 1 - j);  // @b
    });
  };
  parallel_for("large rows", teams_with_scratch(width, 1), kernel);
  return each_is(out, [](int t, int) { return t; });
}

RACE_CASE(scratch_taken_for_zero) {
  const Table out("out", league, 8);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    const Scratch bins(team.team_scratch(0), 8);
    if (!broken) parallel_for(TeamThreadRange(team, 8), [&](int j) { bins(j) = 0; });
    team.team_barrier();
    parallel_for(TeamThreadRange(team, width), [&](int j) {
      atomic_inc(&bins(j % 8));  // @a
    });
    team.team_barrier();
    parallel_for(TeamThreadRange(team, 8), [&](int j) { out(team.league_rank(), j) = bins(j); });
  };
  parallel_for("histogram", teams_with_scratch(8), kernel);
  return all_are(out, width / 8);
}

RACE_CASE(scratch_halo_left_out) {
  const Table out("out", league, width);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    const Scratch row(team.team_scratch(0), width + 1);
    parallel_for(TeamThreadRange(team, broken ? width : width + 1), [&](int j) { row(j) = 3 * j; });
    team.team_barrier();
    parallel_for(TeamThreadRange(team, width), [&](int j) {
      out(team.league_rank(), j) = row(j + 1) - row(j);  // @a
    });
  };
  parallel_for("differences", teams_with_scratch(width + 1), kernel);
  return all_are(out, 3);
}

RACE_CASE(scratch_bins_without_atomics) {
  const Ints out("out", league);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    const Scratch count(team.team_scratch(0), 1);
    single(PerTeam(team), [&] { count(0) = 0; });
    team.team_barrier();
    parallel_for(TeamThreadRange(team, width), [&](int) {
      if (!broken) return atomic_inc(&count(0));
      count(0) += 1;  // @a
    });
    team.team_barrier();
    single(PerTeam(team), [&] { out(team.league_rank()) = count(0); });
  };
  parallel_for("count", teams_with_scratch(1), kernel);
  return all_are(out, width);
}

// After kokkos-kernels#368, which asked for less than its Views need.
RACE_CASE(scratch_for_one_of_two_views) {
  const Table out("out", league, width);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    const Scratch a(team.team_scratch(0), width);
    const Scratch b(team.team_scratch(0), width);
    parallel_for(TeamThreadRange(team, width), [&](int j) {
      a(j) = 1;
      b(j) = 2;  // @a
    });
    team.team_barrier();
    parallel_for(TeamThreadRange(team, width),
                 [&](int j) { out(team.league_rank(), j) = a(j) + b(j); });
  };
  const auto size = (broken ? 1 : 2) * Scratch::shmem_size(width);
  parallel_for("tiles", Teams(league, AUTO).set_scratch_size(0, PerTeam(size)), kernel);
  return all_are(out, 3);
}

// After kokkos#1932, which gives each thread scratch of its own.
RACE_CASE(team_scratch_for_each_thread) {
  const Table out("out", league, width);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    const Scratch work(broken ? team.team_scratch(0) : team.thread_scratch(0), 4);
    parallel_for(TeamThreadRange(team, width), [&](int j) {
      for (int k = 0; k < 4; ++k) work(k) = j;   // @a
      out(team.league_rank(), j) = work(j % 4);  // @b
    });
  };
  const auto size = Scratch::shmem_size(4);
  parallel_for("elements", Teams(league, 64).set_scratch_size(0, PerTeam(size), PerThread(size)),
               kernel);
  return each_is(out, [](int, int j) { return j; });
}

// After kokkos#376: a value is passed through one cell twice in a row.
RACE_CASE(two_broadcasts_through_one_cell) {
  const Table out("out", league, 128);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    const Scratch cell(team.team_scratch(0), 1);
    for (int round = 1; round <= 2; ++round) {
      if (team.team_rank() == 0) cell(0) = round;  // @a
      team.team_barrier();
      out(team.league_rank(), team.team_rank()) += cell(0);  // @b
      if (!broken) team.team_barrier();
    }
  };
  const auto size = Scratch::shmem_size(1);
  parallel_for("broadcast", Teams(league, 128).set_scratch_size(0, PerTeam(size)), kernel);
  return all_are(out, 3);
}

}  // namespace race_cases
