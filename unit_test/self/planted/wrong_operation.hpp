// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Atomic, but not the operation that was asked for.

#include "unit_test/self/planted/fault.hpp"

namespace atomicheck::detail::planted {

PLANT(sub_adds, Complex, sub, discard, "values") {
  Kokkos::atomic_add(cell, operand);
  return operand;
}

PLANT(inc_mod_does_not_wrap, unsigned, inc_mod, fetch_op, "values") {
  return Kokkos::atomic_fetch_inc(cell);
}

PLANT(dec_mod_wraps_only_at_zero, unsigned, dec_mod, fetch_op, "values") {
  return update(cell, [&](T old) { return old == 0 ? operand : old - 1; });
}

PLANT(nand_is_and_not, int, nand, op_fetch, "values") {
  return update(cell, [&](T old) { return ~old & operand; });
}

PLANT(xor_is_or, unsigned short, bit_xor, op_fetch, "values") {
  return Kokkos::atomic_or_fetch(cell, operand);
}

PLANT(double_add_rounds_operand_to_float, double, add, discard, "values") {
  return right(cell, operand > -1e30 && operand < 1e30 ? T(float(operand)) : operand);
}

PLANT(div_multiplies_by_reciprocal, float, div, fetch_op, "values") {
  return Kokkos::atomic_fetch_mul(cell, 1 / operand);
}

PLANT(shift_count_masked_to_31, LongLong, lshift, fetch_op, "values") {
  return right(cell, operand & 31);
}

PLANT(complex_mul_conjugates, Complex, mul, discard, "values") {
  return right(cell, Kokkos::conj(operand));
}

PLANT(complex_div_in_float, Complex, div, discard, "values") {
  const volatile auto real = static_cast<float>(operand.real());
  return right(cell, T(real, operand.imag()));
}

PLANT(inc_loses_carry_at_32_bits, LongLong, inc, discard, "values") {
  Kokkos::atomic_inc(reinterpret_cast<unsigned*>(cell));
  return operand;
}

PLANT(sub_adds_zero_less_operand, double, sub, fetch_op, "values") {
  return Kokkos::atomic_fetch_add(cell, 0 - operand);
}

}  // namespace atomicheck::detail::planted
