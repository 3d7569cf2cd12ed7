// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// A narrow call that touches the rest of its word.

#include "unit_test/self/planted/fault.hpp"

namespace atomicheck::detail::planted {

PLANT(byte_exchange_zeroes_its_word, Byte, exchange, fetch_op, "values") {
  const WordAround around(cell);
  return T(Kokkos::atomic_exchange(around.word, unsigned(operand) << around.shift) >> around.shift);
}

PLANT(short_add_carries_into_neighbour, unsigned short, add, fetch_op, "values") {
  const WordAround around(cell);
  return T(Kokkos::atomic_fetch_add(around.word, unsigned(operand) << around.shift) >>
           around.shift);
}

PLANT(last_byte_of_word_is_missed, Byte, bit_or, discard, "values") {
  return right(WordAround(cell).shift == 24 ? cell - 1 : cell, operand);
}

PLANT(byte_add_rewrites_its_word, Byte, add, discard, "neighbours") {
  return racy(cell, operand, 0, NegativeControl::widened);
}

PLANT(short_store_rewrites_its_word, unsigned short, store, discard, "neighbours") {
  return racy(cell, operand, 0, NegativeControl::widened);
}

PLANT(byte_swap_fails_with_busy_neighbour, signed char, compare_exchange, fetch_op, "neighbours") {
  const WordAround around(cell);
  const unsigned others = trusted::load(around.word) & ~(0xffU << around.shift);
  return T(Kokkos::atomic_compare_exchange(around.word,
                                           others | unsigned(Byte(expected)) << around.shift,
                                           others | unsigned(Byte(operand)) << around.shift) >>
           around.shift);
}

PLANT(reads_past_the_allocation, Byte, sub, fetch_op, "neighbours", "", Where::host) {
  trusted::load(cell + 1);
  return right(cell, operand);
}

}  // namespace atomicheck::detail::planted
