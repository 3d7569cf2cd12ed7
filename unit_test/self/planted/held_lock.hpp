// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "atomicheck/checks/calls/held_lock.hpp"

namespace atomicheck::detail::planted {

// Takes the lock's holder for dead after a while, and goes in beside it.
struct LockGivesUp {
  static constexpr const char* name = "lock_gives_up";

  KOKKOS_FUNCTION static void add(SlowCounter* cell, const SlowCounter& operand) {
    auto* lock = reinterpret_cast<std::uint32_t*>(&cell->unused);
    int tries = 1 << 10;
    KOKKOS_IF_ON_HOST((tries = 1 << 16;))
    for (bool done = false; !done;) {
      done = Kokkos::atomic_exchange(lock, 1U) == 0 || --tries == 0;
      if (!done) continue;
      Kokkos::memory_fence();
      const SlowCounter sum =
          SlowCounter{nullptr, trusted::load(&cell->count), cell->waiters} + operand;
      cell->count = sum.count;
      cell->waiters = sum.waiters;
      Kokkos::memory_fence();
      Kokkos::atomic_store(lock, 0U);
    }
  }
};

}  // namespace atomicheck::detail::planted
