// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The containers that the family `patterns` uses too, and the atomics that Kokkos builds them on.

#include "atomicheck/results/check_spec.hpp"

namespace atomicheck::detail::containers {

// `reduction` is add, mul, min or max.
inline Topic scatter_view_topic(Op reduction) {
  if (reduction == Op::add)
    return Topic::accessor("ScatterView", {Op::add, Op::sub, Op::inc, Op::dec});
  return Topic::accessor(
      "ScatterView", {reduction, reduction == Op::mul ? Op::div : reduction, Op::compare_exchange});
}

inline Topic map_topic() {
  return Topic::algorithm("UnorderedMap", {Op::compare_exchange, Op::bit_or, Op::bit_and, Op::add,
                                           Op::load, Op::store});
}

inline Topic bitset_topic() {
  return Topic::algorithm("Bitset", {Op::bit_or, Op::bit_and, Op::load});
}

}  // namespace atomicheck::detail::containers
