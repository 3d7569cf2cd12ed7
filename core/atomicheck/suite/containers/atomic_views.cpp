// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/containers/view_driver.hpp"
#include "atomicheck/suite/containers/parts.hpp"

namespace atomicheck::detail::containers {
namespace {

[[maybe_unused]] void skip_view(Catalog& catalog, const Site& site, const ViewName& name,
                                const char* reason) {
  Check& check = catalog.emplace_back();
  check.spec = site.spec(name.container(), "unsigned", "device/sequence");
  check.skip_reason = reason;
}

template <class E>
void add_references(Catalog& catalog, const Site& site) {
#ifdef ATOMICHECK_HAS_ATOMIC_REF
  add_view<E, OfAtomicRef<unsigned>>(catalog, site, "device");
  add_view<E, OfAtomicRef<double>>(catalog, site, "device");
#else
  skip_view(catalog, site, atomic_ref_name, "desul::AtomicRef is checked from Kokkos 4.5 on");
#endif
#ifdef ATOMICHECK_HAS_ATOMIC_ACCESSOR
  add_view<E, OfMdspan<unsigned>>(catalog, site, "device");
  add_accessor_scope<E>(catalog, site);
  // Other scopes do not compile on every device.
  if constexpr (runs_on_host<E>)
    add_view<E, OfMdspan<double, desul::MemoryScopeNode>>(catalog, site, "node");
#else
  skip_view(catalog, site, mdspan_name, "this Kokkos has no atomic accessor for mdspan");
#endif
}

template <class E>
void add_view_rows(Catalog& catalog) {
  using Left = Kokkos::LayoutLeft;
  using Right = Kokkos::LayoutRight;
  const Site site = site_of<E>();
  add_view<E, OfView<E, unsigned, 2, Right, unsigned>>(catalog, site, "right_2_unsigned_indices");
  if constexpr (in_full<E>) {
    add_view<E, OfView<E, unsigned, 1, Left>>(catalog, site, "left_1");
    add_view<E, OfView<E, unsigned, 3, Left>>(catalog, site, "left_3");
    add_view<E, OfView<E, double, 4, Right>>(catalog, site, "right_4");
    add_view<E, OfView<E, double, 8, Left>>(catalog, site, "left_8");
    add_view<E, OfView<E, unsigned, 3, Kokkos::LayoutStride>>(catalog, site, "stride_3");
    add_view<E, OfSubview<E, unsigned>>(catalog, site, "subview");
    add_view<E, OfDynRankView<E, unsigned>>(catalog, site, "left");
    add_view<E, OfOffsetView<E, unsigned>>(catalog, site, "right_2");
    add_references<E>(catalog, site);
  }
}

}  // namespace

void add_atomic_views(Catalog& catalog) {
  for_each_space([&](auto space) { add_view_rows<typename decltype(space)::type>(catalog); });
}

}  // namespace atomicheck::detail::containers
