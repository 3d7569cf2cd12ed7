// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>

#include "atomicheck/model/random.hpp"

namespace atomicheck::detail {

// An order of `count` iterations from `first`. The stride has no factor in common with the count.
// An iteration is an index, a point or a team, numbered from 0.
struct IterationOrder {
  std::int64_t first = 0;
  std::int64_t count = 0;
  std::int64_t offset = 0;
  std::int64_t stride = 1;
  bool reversed = false;

  ATOMICHECK_PORTABLE std::int64_t operator[](std::int64_t position) const {
    return first + (offset + (reversed ? count - 1 - position : position) * stride) % count;
  }
};

// In which iterations that are `stride` apart follow each other, or nearly that far apart.
inline IterationOrder order_with_stride(const IterationOrder& plain, std::int64_t stride,
                                        Random& random) {
  IterationOrder order = plain;
  order.offset = static_cast<std::int64_t>(random.next() % static_cast<std::uint64_t>(plain.count));
  order.stride = stride;
  while (std::gcd(order.stride, order.count) != 1) ++order.stride;
  return order;
}

// Of the numbers below `count`, so that the first few are spread over all of them.
inline IterationOrder spread_order(std::int64_t count, Random& random) {
  return order_with_stride({0, count}, std::min<std::int64_t>(count * 5 / 8 + 1, 1 << 20), random);
}

// The first is the reverse of `plain`, and later ones are shuffled.
inline IterationOrder other_order(const IterationOrder& plain, int number, Random& random) {
  constexpr int most_stride = 1 << 20;  // so that no product with a position overflows
  if (number > 0) return order_with_stride(plain, 2 + random.below(most_stride), random);
  IterationOrder order = plain;
  order.reversed = true;
  return order;
}

}  // namespace atomicheck::detail
