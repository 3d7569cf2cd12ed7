// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Instances that differ, as a GPU's streams do. OpenMP's own partitions are all the default
// instance unless nesting is on, and then they need a core each.

#include <Kokkos_Core.hpp>
#include <type_traits>
#include <vector>

namespace Kokkos::Experimental {

template <class Space, class... Weights>
auto partition_space(const Space& space, const Weights&... weights) {
#ifdef KOKKOS_ENABLE_OPENMP
  if constexpr (std::is_same_v<Space, OpenMP>) {
    decltype(kokkos_partition_space(space, weights...)) instances;
    if constexpr ((std::is_arithmetic_v<Weights> && ...)) {
      if constexpr (std::is_same_v<decltype(instances), std::vector<OpenMP>>)
        instances.resize(sizeof...(weights));
    } else {
      instances.resize(weights.size()...);
    }
    for (OpenMP& instance : instances) instance = OpenMP(1);
    return instances;
  } else
#endif
  {
    return kokkos_partition_space(space, weights...);
  }
}

}  // namespace Kokkos::Experimental
