// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/containers/view_driver.hpp"
#include "atomicheck/suite/catalog.hpp"

namespace atomicheck::detail {
namespace containers {

template <class E>
void add_references(Catalog& catalog, const Site& site) {
#ifdef ATOMICHECK_HAS_ATOMIC_REF
  add_view<E, OfAtomicRef<unsigned>>(catalog, site, "device");
  add_view<E, OfAtomicRef<double>>(catalog, site, "device");
#else
  add_view_check(catalog, site, atomic_ref_name, "unsigned", "device/sequence").skip_reason =
      "desul::AtomicRef is checked from Kokkos 4.5 on";
#endif
#ifdef ATOMICHECK_HAS_ATOMIC_ACCESSOR
  add_view<E, OfMdspan<unsigned>>(catalog, site, "device");
  add_accessor_scope<E>(catalog, site);
  // Other scopes do not compile on every device.
  if constexpr (runs_on_host<E>)
    add_view<E, OfMdspan<double, desul::MemoryScopeNode>>(catalog, site, "node");
#else
  add_view_check(catalog, site, mdspan_name, "unsigned", "device/sequence").skip_reason =
      "this Kokkos has no atomic accessor for mdspan";
#endif
}

}  // namespace containers

void add_atomic_view_checks(Catalog& catalog) {
  using namespace containers;
  for_each_space([&]<class E>(std::type_identity<E>) {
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
  });
}

}  // namespace atomicheck::detail
