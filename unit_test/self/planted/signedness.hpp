// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Signed taken for unsigned, and floating point for integer.

#include "unit_test/self/planted/fault.hpp"

namespace atomicheck::detail::planted {

PLANT(min_compares_unsigned, LongLong, min, discard, "values") {
  Kokkos::atomic_min(reinterpret_cast<unsigned long long*>(cell), operand);
  return operand;
}

PLANT(max_fetch_compares_unsigned, int, max, op_fetch, "values") {
  return T(Kokkos::atomic_max_fetch(reinterpret_cast<unsigned*>(cell), operand));
}

PLANT(unsigned_max_compares_signed, unsigned, max, fetch_op, "values") {
  return T(Kokkos::atomic_fetch_max(reinterpret_cast<int*>(cell), int(operand)));
}

PLANT(float_min_orders_bits, float, min, discard, "values") {
  Kokkos::atomic_min(reinterpret_cast<int*>(cell), bits_as<int>(operand));
  return operand;
}

// The well-known trick with integer instructions, which is wrong only for an operand of -0.
PLANT(double_max_takes_minus_zero_for_positive, double, max, fetch_op, "values") {
  return bits_as<T>(
      operand >= 0
          ? Kokkos::atomic_fetch_max(reinterpret_cast<LongLong*>(cell), bits_as<LongLong>(operand))
          : LongLong(Kokkos::atomic_fetch_min(reinterpret_cast<unsigned long long*>(cell),
                                              bits_as<unsigned long long>(operand))));
}

PLANT(rshift_fills_with_zeros, int, rshift, fetch_op, "values") {
  return update(cell, [&](T old) { return T(unsigned(old) >> operand); });
}

PLANT(narrow_div_is_unsigned, signed char, div, op_fetch, "values") {
  return update(cell, [&](T old) { return T(Byte(old) / Byte(operand)); });
}

PLANT(mod_is_never_negative, LongLong, mod, fetch_op, "values") {
  return update(cell, [&](T old) {
    return old % operand + (old % operand < 0 && operand > 0 ? operand : 0);
  });
}

PLANT(small_operand_is_zero_extended, LongLong, add, discard, "values") {
  return right(
      cell, operand == int(operand) && operand > -16 && *cell < 0 ? T(unsigned(operand)) : operand);
}

}  // namespace atomicheck::detail::planted
