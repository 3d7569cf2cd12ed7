// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Does the work of reduce_by_key with atomicheck::Scatter, so that one model checks both.

#include <Kokkos_Core.hpp>

#include "atomicheck/checks/containers/keyed_reduction_driver.hpp"
#include "atomicheck/scatter.hpp"

namespace atomicheck::detail::containers {

// Of each four iterations, one adds nothing and one adds twice, so the lanes of a warp diverge.
template <class Keys, class Values, class AnyScatter>
struct ScatterItems {
  Keys keys;
  Values values;
  AnyScatter scatter;

  KOKKOS_FUNCTION void operator()(int iteration) const {
    const auto access = scatter.access();
    const int first = iteration % 4 == 2 ? iteration - 1 : iteration;
    const int end = Kokkos::min(iteration % 4 == 1 ? iteration : iteration + 1, keys.extent_int(0));
    for (int i = first; i < end; ++i) {
      if constexpr (Values::rank == 1) {
        access(keys(i)) += values(i);
      } else if (values.extent(1) == 2) {
        access(keys(i)) += {values(i, 0), values(i, 1)};
      } else if (values.extent(1) == 3) {
        access(keys(i)) -= {-values(i, 0), -values(i, 1), -values(i, 2)};
      } else {
        for (int column = 0; column < values.extent_int(1); ++column)
          access(keys(i), column) += values(i, column);
      }
    }
  }
};

template <bool is_reproducible>
struct ThroughScatter {
  // Two kernels share the items, so a plain scatter is used again after it has contributed.
  template <class Execution, class Keys, class Values, class Cells, class... Workspace>
  static void call(const Execution& exec, const Keys& keys, const Values& values,
                   const Cells& cells, const Workspace&... /*workspace*/) {
    const auto scatter = scatter_to(cells);
    const ScatterItems<Keys, Values, decltype(scatter_to(cells))> kernel{keys, values, scatter};
    const int count = keys.extent_int(0) + 1;
    Kokkos::parallel_for("atomicheck", Kokkos::RangePolicy<Execution>(exec, 0, count / 8), kernel);
    if (!is_reproducible) scatter.contribute(exec);
    wake_threads(space_of<Execution>());
    Kokkos::parallel_for("atomicheck", Kokkos::RangePolicy<Execution>(exec, count / 8, count),
                         kernel);
    scatter.contribute(exec);
    exec.fence();
  }

  template <class Cells>
  static auto scatter_to(const Cells& cells) {
    if constexpr (is_reproducible) {
      return ReproducibleScatter<Cells>(cells, scatter_bound);
    } else {
      return atomicheck::Scatter<Cells>(cells);
    }
  }
};

template <class Execution, bool is_reproducible, class T, bool has_columns>
void add_kernel_scatter(Catalog& catalog, const Site& site, const char* type) {
  add_keyed_reduction<
      Execution, is_reproducible ? KeyedOperation::reproducible_scatter : KeyedOperation::scatter,
      T, T, int, has_columns, ThroughScatter<is_reproducible>>(catalog, site, type);
}

}  // namespace atomicheck::detail::containers
