// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Halves torn, swapped, or forgotten.

#include "unit_test/self/planted/fault.hpp"

namespace atomicheck::detail::planted {

PLANT(complex_load_is_torn, Complex, load, fetch_op, "tearing") {
  return racy(cell, operand, T(), NegativeControl::split);
}

PLANT(complex_store_is_torn, Complex, store, discard, "tearing") {
  return racy(cell, operand, T(), NegativeControl::split);
}

PLANT(long_long_load_is_torn, LongLong, load, fetch_op, "tearing") {
  return racy(cell, operand, T(), NegativeControl::split);
}

PLANT(double_store_is_torn, double, store, discard, "tearing") {
  return racy(cell, operand, T(), NegativeControl::split);
}

PLANT(complex_add_by_parts, Complex, add, fetch_op, "tearing") {
  auto* parts = reinterpret_cast<double*>(cell);
  const double real = Kokkos::atomic_fetch_add(parts, operand.real());
  return {real, Kokkos::atomic_fetch_add(parts + 1, operand.imag())};
}

PLANT(exchange_swaps_halves, Complex, exchange, fetch_op, "values") {
  return right(cell, T(operand.imag(), operand.real()));
}

PLANT(only_low_half_compared, LongLong, compare_exchange, fetch_op, "values") {
  return update(cell, [&](T old) { return int(old) == int(expected) ? operand : old; });
}

PLANT(last_member_not_stored, Double4, store, discard, "values") {
  operand.member[3] = cell->member[3];
  return right(cell, operand);
}

PLANT(wide_exchange_stops_at_64_bytes, Long32, exchange, fetch_op, "values") {
  for (int i = 8; i < 32; ++i) operand.member[i] = cell->member[i];
  return right(cell, operand);
}

// A misaligned address, which costs a device its context.
PLANT(word_masked_through_wider_pointer, int, bit_and, discard, "values", "", on_gpu) {
  Kokkos::atomic_and(reinterpret_cast<unsigned long long*>(cell),
                     0xffffffff00000000 | unsigned(operand));
  return operand;
}

}  // namespace atomicheck::detail::planted
