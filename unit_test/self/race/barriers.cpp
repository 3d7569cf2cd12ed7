// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Barriers that are missing, and barriers that not all threads reach.

#include "case.hpp"

namespace race_cases {

// After scream#2540: two loops of a team, of which the second needs all of the first.
RACE_CASE(two_dependent_loops) {
  const Table mid("mid", league, width);
  const Table out("out", league, width);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    const int t = team.league_rank();
    parallel_for(TeamThreadRange(team, width), [&](int j) {
      mid(t, j) = j + 1;  // @a
    });
    if (!broken) team.team_barrier();
    parallel_for(TeamThreadRange(team, width), [&](int j) {
      out(t, j) = mid(t, width - 1 - j);  // @b
    });
  };
  parallel_for("mirror", Teams(league, AUTO), kernel);
  return each_is(out, [](int, int j) { return width - j; });
}

// After scream#1918: loops over the same range need no barrier, but these differ by one.
RACE_CASE(ranges_that_differ) {
  const Table x("x", league, width);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    const int t = team.league_rank();
    parallel_for(TeamThreadRange(team, width), [&](int j) {
      x(t, j) = 1;  // @a
    });
    parallel_for(TeamThreadRange(team, broken ? 1 : 0, width), [&](int j) {
      x(t, j) += j;  // @b
    });
  };
  parallel_for("levels", Teams(league, AUTO), kernel);
  return each_is(x, [](int, int j) { return j + 1; });
}

// After kokkos#1231: a loop has no barrier at its end, though a reduction has.
RACE_CASE(loop_before_a_single) {
  const Table x("x", league, width);
  const Ints last("last", league);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    const int t = team.league_rank();
    int sum = 0;
    const auto fill = [&](int j) {
      x(t, j) = j;  // @a
    };
    if (broken) {
      parallel_for(TeamThreadRange(team, width), fill);
    } else {
      parallel_reduce(
          TeamThreadRange(team, width), [&](int j, int&) { fill(j); }, sum);
    }
    single(PerTeam(team), [&] {
      last(t) = x(t, width - 1);  // @b
    });
  };
  parallel_for("surface", Teams(league, AUTO), kernel);
  return all_are(last, width - 1);
}

// After scream#1691: one thread computes what all then use.
RACE_CASE(single_before_a_loop) {
  const Ints base("base", league);
  const Table out("out", league, width);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    const int t = team.league_rank();
    single(PerTeam(team), [&] {
      base(t) = 5;  // @a
    });
    if (!broken) team.team_barrier();
    parallel_for(TeamThreadRange(team, width), [&](int j) {
      out(t, j) = base(t);  // @b
    });
  };
  parallel_for("pressure", Teams(league, AUTO), kernel);
  return all_are(out, 5);
}

// After E3SM#8027: a barrier was taken out from between a loop and a reduction.
RACE_CASE(loop_before_a_reduction) {
  const Table x("x", league, width);
  const Ints sums("sums", league);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    const int t = team.league_rank();
    parallel_for(TeamVectorRange(team, int{width}), [&](int j) {
      x(t, j) = j;  // @a
    });
    if (!broken) team.team_barrier();
    const auto add = [&](int j, int& sum) {
      sum += x(t, (j + width / 2) % width);  // @b
    };
    int sum = 0;
    parallel_reduce(TeamVectorRange(team, int{width}), add, sum);
    single(PerTeam(team), [&] { sums(t) = sum; });
  };
  parallel_for("limiter", Teams(league, AUTO), kernel);
  return all_are(sums, row_sum);
}

RACE_CASE(cleared_while_others_add) {
  const Ints counts("counts", league);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    const int t = team.league_rank();
    single(PerTeam(team), [&] {
      counts(t) = 1;  // @a
    });
    if (!broken) team.team_barrier();
    parallel_for(TeamThreadRange(team, width), [&](int) {
      atomic_inc(&counts(t));  // @b
    });
  };
  parallel_for("count", Teams(league, AUTO), kernel);
  return all_are(counts, width + 1);
}

// After scream#669, which asks where a team needs barriers. A scan has one at its end alone.
RACE_CASE(loop_before_a_scan) {
  const Table steps("steps", league, width);
  const Table heights("heights", league, width);
  const Table out("out", league, width);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    const int t = team.league_rank();
    parallel_for(TeamThreadRange(team, width), [&](int j) {
      steps(t, j) = 2;  // @a
    });
    if (!broken) team.team_barrier();
    parallel_scan(TeamThreadRange(team, width), [&](int j, int& sum, bool is_final) {
      sum += steps(t, width - 1 - j);  // @b
      if (is_final) heights(t, j) = sum;
    });
    parallel_for(TeamThreadRange(team, width), [&](int j) { out(t, j) = heights(t, width - 1); });
  };
  parallel_for("heights", Teams(league, AUTO), kernel);
  return all_are(out, 2 * width);
}

RACE_CASE(tree_sum_of_a_fixed_team) {
  const Table x("x", league, 128);
  const Ints sums("sums", league);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    const int t = team.league_rank();
    const int rank = team.team_rank();
    x(t, rank) = 1;
    team.team_barrier();
    for (int half = 64; half > 0; half /= 2) {
      if (rank < half) x(t, rank) += x(t, rank + half);  // @a
      if (!broken) team.team_barrier();
    }
    if (rank == 0) sums(t) = x(t, 0);
  };
  parallel_for("tree", Teams(league, 128), kernel);
  return all_are(sums, 128);
}

// After E3SM#7012.
RACE_CASE(barrier_inside_a_range) {
  const Table x("x", league, 16);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    parallel_for(TeamThreadRange(team, 16), [&](int j) {
      x(team.league_rank(), j) = 1;
      if (broken) team.team_barrier();  // @a
    });
    team.team_barrier();
  };
  parallel_for("points", Teams(league, AUTO), kernel);
  return all_are(x, 1);
}

// After kokkos#1596.
RACE_CASE(barrier_inside_a_vector_range) {
  const Table x("x", league, 3);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    parallel_for(ThreadVectorRange(team, 3), [&](int j) {
      if (team.team_rank() == 0) x(team.league_rank(), j) = 1;
      if (broken) team.team_barrier();  // @a
    });
    team.team_barrier();
  };
  parallel_for("components", Teams(league, AUTO, 2), kernel);
  return all_are(x, 1);
}

// After E3SM#6500 and E3SM#7858.
RACE_CASE(barrier_under_a_condition) {
  const Table x("x", league, 64);
  const Table out("out", league, 64);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    const int t = team.league_rank();
    const int rank = team.team_rank();
    if (rank < 40) x(t, rank) = 1;
    if (rank < 40 || !broken) team.team_barrier();  // @a
    out(t, rank) = rank < 40 ? x(t, 39 - rank) : 1;
  };
  parallel_for("thin layers", Teams(league, 64), kernel);
  return all_are(out, 1);
}

// After kokkos#1857, where the threads past the last element return at once.
RACE_CASE(return_before_a_reduction) {
  constexpr int count = 64 * league - 10;
  const Ints total("total", 1);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    const int i = team.league_rank() * team.team_size() + team.team_rank();
    if (broken && i >= count) return;
    int sum = i < count ? 1 : 0;
    team.team_reduce(Sum<int>(sum));  // @a
    single(PerTeam(team), [&] { atomic_add(&total(0), sum); });
  };
  parallel_for("elements", Teams(league, 64), kernel);
  return all_are(total, count);
}

// After athenak#668.
RACE_CASE(barrier_in_each_branch) {
  const Table x("x", league, 64);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    int& cell = x(team.league_rank(), team.team_rank());
    if (team.team_rank() % 2 == 0) {
      cell = 1;
      if (broken) team.team_barrier();  // @a
      cell += 2;
    } else {
      if (broken) team.team_barrier();  // @b
      cell = 3;
    }
    team.team_barrier();
  };
  parallel_for("branches", Teams(league, 64), kernel);
  return all_are(x, 3);
}

RACE_CASE(barrier_inside_a_single) {
  const Ints x("x", league);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    single(PerTeam(team), [&] {
      x(team.league_rank()) = 1;
      if (broken) team.team_barrier();  // @a
    });
    if (!broken) team.team_barrier();
  };
  parallel_for("header", Teams(league, AUTO), kernel);
  return all_are(x, 1);
}

}  // namespace race_cases
