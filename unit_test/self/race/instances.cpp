// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Work on two instances of an execution space, which nothing but a fence orders.

#include "case.hpp"

namespace race_cases {

std::vector<DefaultExecutionSpace> two_instances() {
  fence();
  return Experimental::partition_space(DefaultExecutionSpace(), std::vector<int>{1, 1});
}

void produce(const DefaultExecutionSpace& space, const Ints& x) {
  const auto kernel = KOKKOS_LAMBDA(int i) {
    x(i) = 1;  // @p
  };
  parallel_for("produce", RangePolicy<>(space, 0, n), kernel);
}

void consume(const DefaultExecutionSpace& space, const Ints& x, const Ints& y) {
  const auto kernel = KOKKOS_LAMBDA(int i) {
    y(i) = x(i);  // @c
  };
  parallel_for("consume", RangePolicy<>(space, 0, n), kernel);
}

// After PEREGRINE#168.
RACE_CASE(kernels_on_two_instances) {
  const Ints x("x", n);
  const Ints y("y", n);
  const auto spaces = two_instances();
  produce(spaces[0], x);
  consume(spaces[broken ? 1 : 0], x, y);
  return all_are(y, 1);
}

// After kokkos#2860: a fence waits for its own instance alone.
RACE_CASE(fence_on_the_other_instance) {
  const Ints x("x", n);
  const Ints y("y", n);
  const auto spaces = two_instances();
  produce(spaces[0], x);
  spaces[broken ? 1 : 0].fence();
  consume(spaces[1], x, y);
  return all_are(y, 1);
}

// After kokkos#1127.
RACE_CASE(copy_on_the_other_instance) {
  const Ints x("x", n);
  const Ints y("y", n);
  const auto spaces = two_instances();
  produce(spaces[0], x);
  deep_copy(spaces[broken ? 1 : 0], y, x);  // @a
  return all_are(y, 1);
}

RACE_CASE(input_overwritten_from_the_other_instance) {
  const Ints x("x", n);
  const Ints y("y", n);
  const auto spaces = two_instances();
  consume(spaces[0], x, y);
  if (!broken) fence();
  produce(spaces[1], x);
  return all_are(y, 0);
}

}  // namespace race_cases
