// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Kernels that are right only for some sizes of a team.

#include "case.hpp"

namespace race_cases {

// Each thread keeps a partial sum, so `parts` rightly differs with the team's size.
RACE_CASE(ranks_0_and_8) {
  const Table parts("parts", league, 1024);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    const int rank = team.team_rank();
    parallel_for(TeamThreadRange(team, width), [&](int j) {
      parts(team.league_rank(), broken && rank == 8 ? 0 : rank) += j;  // @a
    });
  };
  parallel_for("ranks", Teams(league, AUTO), kernel);
  int sum = 0;
  for (const int part : values_of(Ints(parts.data(), parts.size()))) sum += part;
  return sum == league * row_sum;
}

RACE_CASE(one_on_hosts_and_more_on_gpus) {  // ATOMICHECK_GPU_TEAMS=1
  const auto is_host =
      static_cast<bool>(SpaceAccessibility<DefaultExecutionSpace, HostSpace>::accessible);
  const Ints sums("sums", league);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    parallel_for(TeamVectorRange(team, int{width}), [&](int j) {
      if (!broken) return atomic_add(&sums(team.league_rank()), j);
      sums(team.league_rank()) += j;  // @a
    });
  };
  parallel_for("sum", Teams(league, is_host ? 1 : 128), kernel);
  return all_are(sums, row_sum);
}

// After kokkos-kernels#468, which takes its size from the policy.
RACE_CASE(recommended_size) {
  const Ints sums("sums", league);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    parallel_for(TeamThreadRange(team, width), [&](int j) {
      if (!broken) return atomic_add(&sums(team.league_rank()), j);
      sums(team.league_rank()) += j;  // @a
    });
  };
  const int size = Teams(league, AUTO).team_size_recommended(kernel, ParallelForTag());
  parallel_for("sum", Teams(league, size), kernel);
  return all_are(sums, row_sum);
}

RACE_CASE(every_thread_adds_the_sum) {
  const auto kernel = KOKKOS_LAMBDA(const Team& team, int& total) {
    int sum = 0;
    parallel_reduce(
        TeamThreadRange(team, width), [](int j, int& part) { part += j; }, sum);
    if (broken || team.team_rank() == 0) total += sum;  // @a
  };
  int total = 0;
  parallel_reduce("total", Teams(league, AUTO), kernel, total);
  return total == league * row_sum;
}

RACE_CASE(every_thread_counts_atomically) {
  const Ints count("count", 1);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    if (!broken) return single(PerTeam(team), [&] { atomic_inc(&count(0)); });
    atomic_inc(&count(0));  // @a
  };
  parallel_for("count teams", Teams(league, AUTO), kernel);
  return all_are(count, league);
}

// After scream#2540, where all threads of a team did the work of one.
RACE_CASE(every_thread_updates) {
  const Ints x("x", league);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    // Clang would merge the two inlined copies, and lose their line.
    const auto add = [&]() __attribute__((noinline)) {
      x(team.league_rank()) += 2;  // @a
    };
    if (broken) return add();
    single(PerTeam(team), add);
  };
  parallel_for("stress", Teams(league, AUTO), kernel);
  return all_are(x, 2);
}

// After kokkos#733: only the form of single that takes a value passes it on.
RACE_CASE(single_without_a_broadcast) {
  const Table out("out", league, width);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    int base = 0;
    if (broken) {
      single(PerTeam(team), [&] { base = 7; });
    } else {
      single(
          PerTeam(team), [](int& own) { own = 7; }, base);
    }
    parallel_for(TeamThreadRange(team, width), [&](int j) {
      out(team.league_rank(), j) = base;  // @a
    });
  };
  parallel_for("spread", Teams(league, AUTO), kernel);
  return all_are(out, 7);
}

// After kokkos#2187, which stores a local variable from a single. Each thread has its own.
RACE_CASE(threads_add_to_a_local) {
  const Ints sums("sums", league);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    int sum = 0;
    parallel_for(TeamThreadRange(team, width), [&](int j) { sum += j; });
    if (!broken) team.team_reduce(Sum<int>(sum));
    single(PerTeam(team), [&] {
      sums(team.league_rank()) = sum;  // @a
    });
  };
  parallel_for("rows", Teams(league, AUTO), kernel);
  return all_are(sums, row_sum);
}

RACE_CASE(loop_that_ignores_the_rank) {
  const Table x("x", league, width);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    const int first = broken ? 0 : team.team_rank();
    for (int j = first; j < width; j += team.team_size()) {
      x(team.league_rank(), j) = 1;
    }
  };
  parallel_for("stride", Teams(league, AUTO), kernel);  // @a
  return all_are(x, 1);
}

RACE_CASE(shares_that_drop_the_rest) {
  const Table x("x", league, 250);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    const int share = (250 + (broken ? 0 : team.team_size() - 1)) / team.team_size();
    for (int j = team.team_rank() * share; j < (team.team_rank() + 1) * share && j < 250; ++j) {
      x(team.league_rank(), j) = 1;
    }
  };
  parallel_for("shares", Teams(league, AUTO), kernel);  // @a
  return all_are(x, 1);
}

// After kokkos#1905, whose sums are right only with a single.
RACE_CASE(team_reduces_into_a_shared_cell) {
  const Ints sums("sums", league);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    int sum = 0;
    parallel_reduce(
        TeamThreadRange(team, width), [](int j, int& part) { part += j; }, sum);
    if (broken || team.team_rank() == 0) sums(team.league_rank()) += sum;  // @a
  };
  parallel_for("sums", Teams(league, 64), kernel);
  return all_are(sums, row_sum);
}

}  // namespace race_cases
