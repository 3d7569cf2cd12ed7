// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The lanes of a vector.

#include "case.hpp"

namespace race_cases {

RACE_CASE(lanes_add_to_one_cell) {
  const Ints out("out", 64);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    parallel_for(ThreadVectorRange(team, 32), [&](int j) {
      if (!broken) return atomic_add(&out(team.league_rank()), j);
      out(team.league_rank()) += j;  // @a
    });
  };
  parallel_for("lanes", Teams(64, 1, 32), kernel);
  return all_are(out, 31 * 16);
}

// After kokkos#1986.
RACE_CASE(lanes_store_their_prefix) {
  const Ints total("total", league);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    parallel_scan(ThreadVectorRange(team, 32), [&](int j, int& sum, bool is_final) {
      sum += 1;
      if (is_final && (broken || j == 31)) total(team.league_rank()) = sum;  // @a
    });
  };
  parallel_for("prefix", Teams(league, 1, 32), kernel);
  return all_are(total, 32);
}

RACE_CASE(every_lane_counts) {
  const Table count("count", league, 8);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    parallel_for(TeamThreadRange(team, 8), [&](int k) {
      const auto add = [&] {
        count(team.league_rank(), k) += 1;  // @a
      };
      if (broken) return add();
      single(PerThread(team), add);
    });
  };
  parallel_for("count", Teams(league, 4, 8), kernel);
  return all_are(count, 1);
}

RACE_CASE(every_lane_adds_the_sum) {
  const Ints total("total", 1);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    int sum = 0;
    parallel_reduce(
        ThreadVectorRange(team, width), [](int j, int& part) { part += j; }, sum);
    if (!broken) return single(PerThread(team), [&] { atomic_add(&total(0), sum); });
    atomic_add(&total(0), sum);  // @a
  };
  parallel_for("row sums", Teams(league, 1, 16), kernel);
  return all_are(total, league * row_sum);
}

// After kokkos#733, which claims a slot in a single and passes it on.
RACE_CASE(every_lane_claims_a_slot) {
  const Ints next("next", 1);
  const Table rows("rows", league * 8, 8);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    int slot = 0;
    if (broken) {
      slot = atomic_fetch_add(&next(0), 1);  // @a
    } else {
      single(
          PerThread(team), [&](int& own) { own = atomic_fetch_add(&next(0), 1); }, slot);
    }
    parallel_for(ThreadVectorRange(team, 8), [&](int j) { rows(slot, j) = 1; });
  };
  parallel_for("append", Teams(league, 1, 8), kernel);
  return each_is(rows, [](int i, int) { return i < league ? 1 : 0; });
}

RACE_CASE(recurrence_in_a_vector_range) {
  const Table x("x", league, 33);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    const int t = team.league_rank();
    const auto step = [&](int j) {
      const int below = x(t, j);  // @a
      x(t, j + 1) = below + 1;    // @b
    };
    if (broken) return parallel_for(ThreadVectorRange(team, 32), step);
    single(PerThread(team), [&] {
      for (int j = 0; j < 32; ++j) step(j);
    });
  };
  parallel_for("column", Teams(league, 1, 32), kernel);
  return each_is(x, [](int, int j) { return j; });
}

// After kokkos#2821: the lanes wait for a single of their thread, so only the range is at fault.
RACE_CASE(single_and_then_lanes) {
  const Table scale("scale", league, 4);
  const Table out("out", league * 4, 8);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    parallel_for(TeamThreadRange(team, 4), [&](int k) {
      int& factor = scale(team.league_rank(), k);
      single(PerThread(team), [&] { factor = 3; });
      parallel_for(ThreadVectorRange(team, 8), [&](int j) {
        out(team.league_rank() * 4 + k, j) = factor;  // @a
        if (broken && j == 7) factor = 0;             // @b
      });
    });
  };
  parallel_for("scale", Teams(league, 4, 8), kernel);
  return all_are(out, 3);
}

// After cheat-sheet-for-kokkos#46: each thread runs the whole of a ThreadVectorRange.
RACE_CASE(vector_range_for_a_team) {
  const Table x("x", league, width);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    const auto add = [&](int j) {
      x(team.league_rank(), j) += 1;  // @a
    };
    if (broken) return parallel_for(ThreadVectorRange(team, width), add);
    parallel_for(TeamVectorRange(team, int{width}), add);
  };
  parallel_for("add", Teams(league, AUTO, 8), kernel);
  return all_are(x, 1);
}

RACE_CASE(thread_range_without_lanes) {
  const Table x("x", league, width);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    const auto add = [&](int j) {
      atomic_inc(&x(team.league_rank(), j));  // @a
    };
    if (broken) return parallel_for(TeamThreadRange(team, width), add);
    parallel_for(TeamVectorRange(team, int{width}), add);
  };
  parallel_for("add", Teams(league, AUTO, 4), kernel);
  return all_are(x, 1);
}

RACE_CASE(lanes_add_to_a_local) {
  const Ints sums("sums", league);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    int sum = 0;
    if (broken) {
      parallel_for(ThreadVectorRange(team, width), [&](int j) {
        sum += j;  // @a
      });
    } else {
      parallel_reduce(
          ThreadVectorRange(team, width), [](int j, int& part) { part += j; }, sum);
    }
    single(PerThread(team), [&] { sums(team.league_rank()) = sum; });
  };
  parallel_for("dot", Teams(league, 1, 32), kernel);
  return all_are(sums, row_sum);
}

}  // namespace race_cases
