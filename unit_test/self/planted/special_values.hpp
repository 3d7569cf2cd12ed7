// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// NaN, signed zeros, subnormals and padding.

#include "unit_test/self/planted/fault.hpp"

namespace atomicheck::detail::planted {

PLANT(loop_spins_on_nan, double, add, fetch_op, "values") {
  T old = Kokkos::atomic_load(cell);
  for (std::uint64_t left = attempts_of_a_hang(); left > 0; --left) {
    const T seen = Kokkos::atomic_compare_exchange(cell, old, old + operand);
    if (seen == old) break;
    old = seen;
  }
  return old;
}

PLANT(padding_never_matches, Padded, add, fetch_op, "values") {
  auto* whole = reinterpret_cast<std::uint64_t*>(cell);
  constexpr std::uint64_t members = 0xffffffffffff;
  std::uint64_t old = trusted::load(whole) & members;
  for (std::uint64_t left = attempts_of_a_hang(); left > 0; --left) {
    const auto next = bits_as<std::uint64_t>(bits_as<T>(old) + operand);
    const std::uint64_t seen = Kokkos::atomic_compare_exchange(whole, old, next);
    if (seen == old) break;
    old = seen & members;
  }
  return bits_as<T>(old);
}

PLANT(compare_exchange_by_value, float, compare_exchange, fetch_op, "values") {
  return update(cell, [&](T old) { return old == expected ? operand : old; });
}

PLANT(exchange_drops_nan_payload, double, exchange, fetch_op, "values") {
  return right(cell, Kokkos::isnan(operand) ? bits_as<T>(std::uint64_t{0x7ff8} << 48) : operand);
}

PLANT(add_skips_zero_operands, float, add, fetch_op, "values") {
  return operand == 0 ? Kokkos::atomic_load(cell) : right(cell, operand);
}

PLANT(double_add_flushes_subnormals, double, add, op_fetch, "values") {
  // With `operand != 0 &&` and two bounds, icpx 2025.3 misses negative subnormals on a device.
  return right(cell, Kokkos::abs(operand) < 0x1p-1022 ? 0 * operand : operand);
}

PLANT(min_takes_infinity_for_empty, double, min, discard, "values") {
  return Kokkos::isinf(*cell) ? Kokkos::atomic_exchange(cell, operand) : right(cell, operand);
}

// As when a value passes through a floating-point operation on its way.
PLANT(store_quiets_signalling_nan, float, store, discard, "values", "nan_payloads") {
  const unsigned quiet_bit = Kokkos::isnan(operand) ? 1U << 22 : 0;
  return right(cell, bits_as<T>(bits_as<unsigned>(operand) | quiet_bit));
}

// The textbook formula, whose squares overflow and underflow long before the quotient does.
PLANT(complex_div_squares_the_divisor, Complex, div, fetch_op, "values") {
  const double square = operand.real() * operand.real() + operand.imag() * operand.imag();
  return update(cell, [&](T old) { return old * Kokkos::conj(operand) / square; });
}

PLANT(byte_div_is_wrong_for_one_pair, Byte, div, fetch_op, "values") {
  return right(cell, *cell == 183 && operand == 61 ? T(62) : operand);
}

}  // namespace atomicheck::detail::planted
