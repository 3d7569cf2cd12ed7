// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Right on one thread, and wrong in a race.

#include "atomicheck/engine/tripwire.hpp"
#include "unit_test/self/planted/fault.hpp"

namespace atomicheck::detail::planted {

PLANT(plain_multiply, double, mul, discard, "contention") { return racy(cell, operand); }

PLANT(failure_taken_for_success, float, add, discard, "contention") {
  const T old = Kokkos::atomic_load(cell);
  return Kokkos::atomic_compare_exchange(cell, old, old + operand);
}

template <class T, class Rule>
KOKKOS_FUNCTION T give_up_after(int tries, T* cell, const Rule& rule) {
  T old = trusted::load(cell);
  for (; tries > 0; --tries) {
    const T seen = Kokkos::atomic_compare_exchange(cell, old, rule(old));
    if (seen == old) break;
    old = seen;
  }
  return old;
}

PLANT(gives_up_after_four_tries, LongLong, add, fetch_op, "contention") {
  return give_up_after(4, cell, [&](T old) { return old + operand; });
}

PLANT(discarding_form_gives_up_after_four_tries, int, sub, discard, "contention") {
  return give_up_after(4, cell, [&](T old) { return old - operand; });
}

// No two threads have been seen to pile up so many retries by themselves.
PLANT(gives_up_after_forty_tries, int, min, fetch_op, "contention", "",
      has_tripwire ? Where::host : Where::nowhere) {
  return give_up_after(40, cell, [&](T old) { return Kokkos::min(old, operand); });
}

PLANT(retry_keeps_stale_result, unsigned, mul, fetch_op, "contention") {
  const T next = trusted::load(cell) * operand;
  return update(cell, [&](T /*old*/) { return next; });
}

PLANT(max_checks_then_exchanges, int, max, discard, "contention") {
  if (trusted::load(cell) < operand) Kokkos::atomic_exchange(cell, operand);
  return operand;
}

PLANT(min_races_for_negative_operands, float, min, fetch_op, "contention") {
  return operand < 0 ? racy(cell, operand) : right(cell, operand);
}

PLANT(inc_loads_and_stores, unsigned short, inc, discard, "contention") {
  Kokkos::atomic_store(cell, T(Kokkos::atomic_load(cell) + 1));
  return operand;
}

PLANT(compares_then_exchanges, unsigned, compare_exchange, fetch_op, "contention") {
  const T seen = trusted::load(cell);
  return seen == expected ? Kokkos::atomic_exchange(cell, operand) : seen;
}

PLANT(failed_compare_exchange_writes_back, int, compare_exchange, fetch_op, "contention") {
  const T seen = right(cell, operand, expected);
  if (seen != expected) trusted::store(cell, seen);
  return seen;
}

PLANT(load_writes_back, LongLong, load, fetch_op, "contention") {
  const T seen = trusted::load(cell);
  trusted::store(cell, seen);
  return seen;
}

// As when a compiler merges the calls on a known address, and deals out the results wrongly.
PLANT(merged_calls_return_new_value, int, add, fetch_op, "contention") {
  const T old = right(cell, operand);
  return cell == DeviceBackend::global_cell(cell) ? old + operand : old;
}

// Of the lanes that share a cell, the upper half are left out of the leader's sum.
PLANT(lane_mask_too_narrow, unsigned, add, discard, "contention", "", Where::device) {
  if (Warp::is_first_on(cell) || Warp::lane() < Warp::size() / 2) right(cell, operand);
  return operand;
}

}  // namespace atomicheck::detail::planted
