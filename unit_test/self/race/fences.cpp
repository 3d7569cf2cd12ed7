// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Data that passes through a lock, a flag or a counter.

#include "case.hpp"

namespace race_cases {

// Tries again in a loop that all lanes of a warp leave together.
bool add_under_a_lock(bool fences_after_taking, bool fences_before_freeing) {
  const Ints locks("locks", 4);
  const Ints work("work", 4);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    for (bool is_done = false; !is_done;) {
      if (atomic_compare_exchange(&locks(i % 4), 0, 1) != 0) continue;
      if (fences_after_taking) memory_fence();
      work(i % 4) += 1;  // @a
      if (fences_before_freeing) memory_fence();
      atomic_store(&locks(i % 4), 0);
      is_done = true;
    }
  };
  parallel_for("locked", n, kernel);
  return all_are(work, n / 4);
}

RACE_CASE(lock_without_fences) { return add_under_a_lock(!broken, !broken); }

// After EKAT#266, as is work_space_of_a_team.
RACE_CASE(lock_without_the_first_fence) { return add_under_a_lock(!broken, true); }

// After kokkos#2105.
RACE_CASE(lock_without_the_last_fence) { return add_under_a_lock(true, !broken); }

// After EKAT#266: one thread takes a work space for its whole team.
RACE_CASE(work_space_of_a_team) {
  const Ints locks("locks", 2);
  const Table work("work", 2, width);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    const int slot = team.league_rank() % 2;
    single(PerTeam(team), [&] {
      while (atomic_compare_exchange(&locks(slot), 0, 1) != 0) continue;
      if (!broken) memory_fence();
    });
    team.team_barrier();
    parallel_for(TeamThreadRange(team, width), [&](int j) {
      work(slot, j) += 1;  // @a
    });
    team.team_barrier();
    single(PerTeam(team), [&] {
      if (!broken) memory_fence();
      atomic_store(&locks(slot), 0);
    });
  };
  parallel_for("work space", Teams(league, AUTO), kernel);
  return all_are(work, league / 2);
}

// After Trilinos#6627: the last to arrive sums what all have left.
RACE_CASE(last_to_arrive) {
  const Ints parts("parts", n);
  const Ints arrived("arrived", 1);
  const Ints total("total", 1);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    parts(i) = 1;  // @a
    if (!broken) memory_fence();
    if (atomic_fetch_add(&arrived(0), 1) != n - 1) return;
    memory_fence();
    for (int j = 0; j < n; ++j) total(0) += parts(j);  // @b
  };
  parallel_for("partial sums", n, kernel);
  return all_are(total, n);
}

RACE_CASE(flag_without_release) {
  const Ints data("data", n);
  const Ints ready("ready", n);
  const Ints stale("stale", 1);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    const desul::MemoryScopeDevice device;
    data(i) = 1;  // @a
    if (broken) {
      atomic_store(&ready(i), 1);
    } else {
      desul::atomic_store(&ready(i), 1, desul::MemoryOrderRelease(), device);
    }
    if (desul::atomic_load(&ready(i / 2), desul::MemoryOrderAcquire(), device) == 0) return;
    if (data(i / 2) != 1) atomic_inc(&stale(0));  // @b
  };
  parallel_for("publish", n, kernel);
  return all_are(stale, 0);
}

}  // namespace race_cases
