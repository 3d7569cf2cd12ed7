// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Faults of lock-based types, and faults that depend on where the cell is.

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
  for (bool done = false; !done;) {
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

struct LockTablePerLibrary : Fault<Double4, Op::add> {
  static constexpr auto name = "lock_table_per_library", caught_by = "contention";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) {
    const bool other_library = scramble(bits_as<std::uint64_t>(operand)) % 2 == 0;
    return other_library ? under_own_lock(cell, [&] { return racy(cell, operand); })
                         : right(cell, operand);
  }
};

struct ExchangeTakesAnotherLock : Fault<Complex, Op::exchange> {
  static constexpr auto name = "exchange_takes_another_lock", caught_by = "contention";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) {
    return under_own_lock(cell, [&] { return racy(cell, operand); });
  }
};

struct LockLoopWaitsForWholeWarp : Fault<Double4, Op::sub> {
  static constexpr auto name = "lock_loop_waits_for_whole_warp", caught_by = "contention";
  static constexpr Where where = Where::device;
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) {
    for (std::uint64_t left = attempts_of_a_hang(); left > 0 && !Warp::is_whole(); --left) {
      trusted::load(reinterpret_cast<std::uint32_t*>(cell));
    }
    return right(cell, operand);
  }
};

struct LockTableNotSetUp : Fault<Double4, Op::add> {
  static constexpr auto name = "lock_table_not_set_up", caught_by = "memory";
  static constexpr auto variant = "graph";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) {
    trusted::fetch_add(trusted::load(&own_locks().never_set_up), 1);
    return right(cell, operand);
  }
};

// As on AMD's fine-grained memory.
struct FloatAddDoesNothing : Fault<float, Op::add, Form::discard> {
  static constexpr auto name = "float_add_does_nothing", caught_by = "memory";
  static constexpr Where where = Where::device;
  static constexpr auto variant = "pinned";
  KOKKOS_FUNCTION static T apply(T* /*cell*/, T operand, T /*expected*/) { return operand; }
};

struct BusDoesNotCarryAnd : Fault<int, Op::bit_and> {
  static constexpr auto name = "bus_does_not_carry_and", caught_by = "memory";
  static constexpr Where where = Where::device;
#ifdef KOKKOS_ENABLE_SYCL
  static constexpr auto variant = "pinned";  // SYCL registers no memory
#else
  static constexpr auto variant = "registered";
#endif
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) { return racy(cell, operand); }
};

struct ScratchMaxIsNotAtomic : Fault<LongLong, Op::max> {
  static constexpr auto name = "scratch_max_is_not_atomic", caught_by = "memory";
  static constexpr auto variant = "scratch0";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) {
    return Warp::may_be_scratch(cell) ? racy(cell, operand) : right(cell, operand);
  }
};

struct NotAtomicBetweenInstances : Fault<double, Op::add> {
  static constexpr auto name = "not_atomic_between_instances", caught_by = "memory";
  static constexpr auto variant = "two_instances";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) { return racy(cell, operand); }
};

struct WideExchangeRacesInScratch : Fault<Long32, Op::exchange> {
  static constexpr auto name = "wide_exchange_races_in_scratch", caught_by = "memory";
  static constexpr auto variant = "scratch1";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) { return racy(cell, operand); }
};

struct AddRacesInNestedRange : Fault<LongLong, Op::add, Form::discard> {
  static constexpr auto name = "add_races_in_nested_range", caught_by = "memory";
  static constexpr auto variant = "team_md_range";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) { return racy(cell, operand); }
};

struct AddRacesInThreeDimensions : Fault<int, Op::add, Form::discard> {
  static constexpr auto name = "add_races_in_three_dimensions", caught_by = "memory";
  static constexpr auto variant = "md_range3";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) {
    return is_in_three_dimensional_launch() ? racy(cell, operand) : right(cell, operand);
  }
};

using LockAndMemoryFaults =
    List<LockTablePerLibrary, ExchangeTakesAnotherLock, LockLoopWaitsForWholeWarp,
         LockTableNotSetUp, FloatAddDoesNothing, BusDoesNotCarryAnd, ScratchMaxIsNotAtomic,
         NotAtomicBetweenInstances, WideExchangeRacesInScratch, AddRacesInNestedRange,
         AddRacesInThreeDimensions>;

}  // namespace atomicheck::detail::planted
