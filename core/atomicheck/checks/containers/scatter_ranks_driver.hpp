// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <Kokkos_ScatterView.hpp>

#include <utility>

#include "atomicheck/checks/containers/kokkos_site.hpp"
#include "atomicheck/checks/containers/scatter_ranks.hpp"

namespace atomicheck::detail::containers {

// Lets all ranks share one kernel. Only for hosts.
struct CallThroughPointer {
  void (*function)(const void* object, int item);
  const void* object;

  KOKKOS_FUNCTION void operator()(int item) const { function(object, item); }
};

template <class Execution, class Data, class Layout, bool Resizes>
struct ScatterOfRank {
  using Scatter =
      Kokkos::Experimental::ScatterView<Data, Layout, Execution, Kokkos::Experimental::ScatterSum,
                                        Kokkos::Experimental::ScatterDuplicated,
                                        Kokkos::Experimental::ScatterNonAtomic>;
  using View = typename Scatter::original_view_type;
  using Axes = std::make_index_sequence<View::rank>;

  Scatter scatter;
  const AxisValues* indices;

  static void use(const ScatterRankUse& how) {
    use_with(how, Axes(), std::make_index_sequence<View::rank_dynamic>());
  }

  template <std::size_t... Axis, std::size_t... Dynamic>
  static void use_with(const ScatterRankUse& how, std::index_sequence<Axis...> /*axes*/,
                       std::index_sequence<Dynamic...> /*dynamic_axes*/) {
    const auto extent = [&](std::size_t axis) {
      return static_cast<std::size_t>(how.extents[axis]);
    };
    const View view(how.cells, extent(Dynamic)...);
    const std::size_t more = how.start >= ScatterStart::realloc ? 1 : 0;
    ScatterOfRank self{how.start == ScatterStart::wrap
                           ? Scatter(view)
                           : Scatter(std::string("s"), (extent(Dynamic) + more)...),
                       how.indices};
    if (how.start == ScatterStart::realloc) Kokkos::realloc(self.scatter, extent(Axis)...);
    if constexpr (Resizes) {
      if (how.start == ScatterStart::resize) Kokkos::resize(self.scatter, extent(Axis)...);
    }
    launch_iterations<Execution>(how.count, 1, CallThroughPointer{add<Axis...>, &self});
    self.scatter.contribute_into(view);
    Kokkos::fence();
  }

  template <std::size_t... Axis>
  static void add(const void* object, int item) {
    const auto& self = *static_cast<const ScatterOfRank*>(object);
    self.scatter.access()(self.indices[item][Axis]...) += item + 1;
  }
};

template <class Execution, class Data, class Layout, bool Resizes = false>
void add_scatter_rank(Catalog& catalog, const Site& site) {
  using Of = ScatterOfRank<Execution, Data, Layout, Resizes>;
  using View = typename Of::View;
  ScatterRankKind kind{
      View::rank, std::is_same_v<Layout, Kokkos::LayoutLeft>, Resizes, {}, Of::use};
  for (int axis = View::rank_dynamic; axis < kind.rank; ++axis)
    kind.static_extents[axis] = static_cast<int>(View::static_extent(axis));
  add_scatter_rank_check(catalog, site, kind);
}

}  // namespace atomicheck::detail::containers
