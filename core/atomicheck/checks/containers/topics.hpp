// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The containers that the family `patterns` uses too, and the atomics that Kokkos builds them on.

#include "atomicheck/results/check_spec.hpp"

namespace atomicheck::detail::containers {

inline Topic map_topic() {
  return Topic::algorithm("UnorderedMap", {Op::compare_exchange, Op::bit_or, Op::bit_and, Op::add,
                                           Op::load, Op::store});
}

inline Topic bitset_topic() {
  return Topic::algorithm("Bitset", {Op::bit_or, Op::bit_and, Op::load});
}

}  // namespace atomicheck::detail::containers
