// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Right on one thread, and wrong in a race.

#include "atomicheck/engine/tripwire.hpp"
#include "unit_test/self/planted/fault.hpp"

namespace atomicheck::detail::planted {

struct PlainMultiply : Fault<double, Op::mul, Form::discard> {
  static constexpr auto name = "plain_multiply", caught_by = "contention";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) { return racy(cell, operand); }
};

struct FailureTakenForSuccess : Fault<float, Op::add, Form::discard> {
  static constexpr auto name = "failure_taken_for_success", caught_by = "contention";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) {
    const T old = Kokkos::atomic_load(cell);
    return Kokkos::atomic_compare_exchange(cell, old, old + operand);
  }
};

struct GivesUpAfterFourTries : Fault<LongLong, Op::add> {
  static constexpr auto name = "gives_up_after_four_tries", caught_by = "contention";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) {
    T old = trusted::load(cell);
    for (int tries = 0; tries < 4; ++tries) {
      const T seen = Kokkos::atomic_compare_exchange(cell, old, old + operand);
      if (seen == old) break;
      old = seen;
    }
    return old;
  }
};

struct DiscardingFormGivesUpAfterFourTries : Fault<int, Op::sub, Form::discard> {
  static constexpr auto name = "discarding_form_gives_up_after_four_tries",
                        caught_by = "contention";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) {
    T old = trusted::load(cell);
    for (int tries = 0; tries < 4; ++tries) {
      const T seen = Kokkos::atomic_compare_exchange(cell, old, old - operand);
      if (seen == old) break;
      old = seen;
    }
    return old;
  }
};

// No two threads have been seen to pile up so many retries by themselves.
struct GivesUpAfterFortyTries : Fault<int, Op::min> {
  static constexpr auto name = "gives_up_after_forty_tries", caught_by = "contention";
  static constexpr Where where = Where::host;
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) {
    T old = trusted::load(cell);
    for (int tries = 0; tries < 40; ++tries) {
      const T seen = Kokkos::atomic_compare_exchange(cell, old, Kokkos::min(old, operand));
      if (seen == old) break;
      old = seen;
    }
    return old;
  }
};

struct RetryKeepsStaleResult : Fault<unsigned, Op::mul> {
  static constexpr auto name = "retry_keeps_stale_result", caught_by = "contention";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) {
    const T next = trusted::load(cell) * operand;
    return update(cell, [&](T /*old*/) { return next; });
  }
};

struct MaxChecksThenExchanges : Fault<int, Op::max, Form::discard> {
  static constexpr auto name = "max_checks_then_exchanges", caught_by = "contention";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) {
    if (trusted::load(cell) < operand) Kokkos::atomic_exchange(cell, operand);
    return operand;
  }
};

struct MinRacesForNegativeOperands : Fault<float, Op::min> {
  static constexpr auto name = "min_races_for_negative_operands", caught_by = "contention";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) {
    return operand < 0 ? racy(cell, operand) : right(cell, operand);
  }
};

struct IncLoadsAndStores : Fault<unsigned short, Op::inc, Form::discard> {
  static constexpr auto name = "inc_loads_and_stores", caught_by = "contention";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) {
    Kokkos::atomic_store(cell, T(Kokkos::atomic_load(cell) + 1));
    return operand;
  }
};

struct ComparesThenExchanges : Fault<unsigned, Op::compare_exchange> {
  static constexpr auto name = "compares_then_exchanges", caught_by = "contention";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T expected) {
    const T seen = trusted::load(cell);
    return seen == expected ? Kokkos::atomic_exchange(cell, operand) : seen;
  }
};

struct FailedCompareExchangeWritesBack : Fault<int, Op::compare_exchange> {
  static constexpr auto name = "failed_compare_exchange_writes_back", caught_by = "contention";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T expected) {
    const T seen = right(cell, operand, expected);
    if (seen != expected) trusted::store(cell, seen);
    return seen;
  }
};

struct LoadWritesBack : Fault<LongLong, Op::load> {
  static constexpr auto name = "load_writes_back", caught_by = "contention";
  KOKKOS_FUNCTION static T apply(T* cell, T /*operand*/, T /*expected*/) {
    const T seen = trusted::load(cell);
    trusted::store(cell, seen);
    return seen;
  }
};

// As when a compiler merges the calls on a known address, and deals out the results wrongly.
struct MergedCallsReturnNewValue : Fault<int, Op::add> {
  static constexpr auto name = "merged_calls_return_new_value", caught_by = "contention";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) {
    const T old = right(cell, operand);
    return cell == DeviceBackend::global_cell(cell) ? old + operand : old;
  }
};

// Of the lanes that share a cell, the upper half are left out of the leader's sum.
struct LaneMaskTooNarrow : Fault<unsigned, Op::add, Form::discard> {
  static constexpr auto name = "lane_mask_too_narrow", caught_by = "contention";
  static constexpr Where where = Where::device;
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) {
    if (Warp::is_first_on(cell) || Warp::lane() < Warp::size() / 2) right(cell, operand);
    return operand;
  }
};

using LostUpdateFaults =
    decltype(std::conditional_t<has_tripwire, List<GivesUpAfterFortyTries>, List<>>() +
             List<PlainMultiply, FailureTakenForSuccess, GivesUpAfterFourTries,
                  DiscardingFormGivesUpAfterFourTries, RetryKeepsStaleResult,
                  MaxChecksThenExchanges, MinRacesForNegativeOperands, IncLoadsAndStores,
                  ComparesThenExchanges, FailedCompareExchangeWritesBack, LoadWritesBack,
                  MergedCallsReturnNewValue, LaneMaskTooNarrow>());

}  // namespace atomicheck::detail::planted
