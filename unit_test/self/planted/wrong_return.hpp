// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The cell is right, and the returned value is not.

#include "unit_test/self/planted/fault.hpp"

namespace atomicheck::detail::planted {

PLANT(double_returned_through_integer, double, add, fetch_op, "values") {
  const T old = right(cell, operand);
  return old > -1e18 && old < 1e18 ? T(LongLong(old)) : old;
}

PLANT(add_fetch_reads_again, int, add, op_fetch, "contention") {
  right(cell, operand);
  return trusted::load(cell);
}

PLANT(mul_fetch_reads_again, double, mul, op_fetch, "contention") {
  right(cell, operand);
  return Kokkos::atomic_load(cell);
}

PLANT(fetch_or_returns_earlier_read, unsigned, bit_or, fetch_op, "contention") {
  const T early = trusted::load(cell);
  right(cell, operand);
  return early;
}

PLANT(exchange_returns_earlier_read, float, exchange, fetch_op, "contention") {
  const T early = Kokkos::atomic_load(cell);
  right(cell, operand);
  return early;
}

PLANT(failed_compare_exchange_returns_expected, int, compare_exchange, fetch_op, "values") {
  right(cell, operand, expected);
  return expected;
}

PLANT(failed_compare_exchange_reads_again, LongLong, compare_exchange, fetch_op, "contention") {
  const T seen = right(cell, operand, expected);
  return seen == expected ? seen : trusted::load(cell);
}

PLANT(losing_max_fetch_returns_operand, float, max, op_fetch, "values") {
  right(cell, operand);
  return operand;
}

PLANT(sub_fetch_returns_the_sum, unsigned, sub, op_fetch, "values") {
  return Kokkos::atomic_fetch_sub(cell, operand) + operand;
}

PLANT(return_cut_to_32_bits, LongLong, bit_xor, fetch_op, "values") {
  return int(right(cell, operand));
}

}  // namespace atomicheck::detail::planted
