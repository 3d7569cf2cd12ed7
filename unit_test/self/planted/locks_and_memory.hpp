// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Faults of lock-based types, and faults that depend on where the cell is.

#include "atomicheck/checks/calls/held_lock.hpp"
#include "unit_test/self/planted/fault.hpp"
#include "unit_test/self/planted/launch_rank.hpp"

namespace atomicheck::detail::planted {

struct OwnLocks {
  static constexpr int count = 256;
  std::uint32_t taken[count];
  std::uint32_t* never_set_up;
};

KOKKOS_INLINE_FUNCTION OwnLocks& own_locks() {
  return *DeviceBackend::global_cell<OwnLocks>(nullptr);
}

// Excludes only others who use this same table.
template <class T, class Body>
KOKKOS_FUNCTION T under_own_lock(T* cell, const Body& body) {
  std::uint32_t* lock =
      &own_locks().taken[reinterpret_cast<std::uintptr_t>(cell) / sizeof(T) % OwnLocks::count];
  T result{};
  // Volatile, or a compiler may unlock behind the loop, which lanes in lockstep never leave.
  for (volatile bool done = false; !done;) {
    done = Kokkos::atomic_exchange(lock, 1U) == 0;
    if (done) {
      Kokkos::memory_fence();
      result = body();
      Kokkos::memory_fence();
      Kokkos::atomic_store(lock, 0U);
    }
  }
  return result;
}

PLANT(lock_table_per_library, Double4, add, fetch_op, "contention") {
  const bool other_library = scramble(bits_as<std::uint64_t>(operand)) % 2 == 0;
  return other_library ? under_own_lock(cell, [&] { return racy(cell, operand); })
                       : right(cell, operand);
}

PLANT(exchange_takes_another_lock, Complex, exchange, fetch_op, "contention") {
  return under_own_lock(cell, [&] { return racy(cell, operand); });
}

PLANT(lock_loop_waits_for_whole_warp, Double4, sub, fetch_op, "contention", "", Where::device) {
  for (std::uint64_t left = attempts_of_a_hang(); left > 0 && !Warp::is_whole(); --left) {
    trusted::load(reinterpret_cast<std::uint32_t*>(cell));
  }
  return right(cell, operand);
}

PLANT(lock_table_not_set_up, Double4, add, fetch_op, "memory", "graph") {
  trusted::fetch_add(trusted::load(&own_locks().never_set_up), 1);
  return right(cell, operand);
}

// As on AMD's fine-grained memory.
PLANT(float_add_does_nothing, float, add, discard, "memory", "pinned", Where::device) {
  return operand;
}

#ifdef KOKKOS_ENABLE_SYCL
inline constexpr const char* over_the_bus = "pinned";  // SYCL registers no memory
#else
inline constexpr const char* over_the_bus = "registered";
#endif

PLANT(bus_does_not_carry_and, int, bit_and, fetch_op, "memory", over_the_bus, Where::device) {
  return racy(cell, operand);
}

PLANT(scratch_max_is_not_atomic, LongLong, max, fetch_op, "memory", "scratch0") {
  return Warp::may_be_scratch(cell) ? racy(cell, operand) : right(cell, operand);
}

PLANT(not_atomic_between_instances, double, add, fetch_op, "memory", "two_instances") {
  return racy(cell, operand);
}

PLANT(wide_exchange_races_in_scratch, Long32, exchange, fetch_op, "memory", "scratch1") {
  return racy(cell, operand);
}

PLANT(add_races_in_nested_range, LongLong, add, discard, "memory", "team_md_range") {
  return racy(cell, operand);
}

PLANT(add_races_in_three_dimensions, int, add, discard, "memory", "md_range3") {
  return is_in_three_dimensional_launch() ? racy(cell, operand) : right(cell, operand);
}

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
