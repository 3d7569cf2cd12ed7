// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "atomicheck/scatter.hpp"
#include "unit_test/self/reduce_by_key/views.hpp"

namespace atomicheck::testing {

// The cells after one kernel has added the values through a ReproducibleScatter.
template <class Space = Execution, class T>
std::vector<T> scattered(const Ints& keys, const std::vector<T>& values,
                         const std::vector<T>& cells, double bound) {
  const auto view = to_view<Space>(cells);
  const ReproducibleScatter scatter(view, bound);
  const auto key = to_view<Space>(keys);
  const auto value = to_view<Space>(values);
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Space>(0, keys.size()),
      KOKKOS_LAMBDA(int i) { scatter.access()(key(i)) += value(i); });
  scatter.contribute();
  return to_vector(view);
}

}  // namespace atomicheck::testing
