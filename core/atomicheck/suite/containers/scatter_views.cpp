// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/containers/scatter_driver.hpp"
#include "atomicheck/checks/containers/scatter_ranks_driver.hpp"
#include "atomicheck/suite/catalog.hpp"

namespace atomicheck::detail {

// The rows cover every pair of operation, class of type, rank, layout, duplication and
// contribution. All their combinations would take minutes to compile.
void add_scatter_view_checks(Catalog& catalog) {
  using namespace containers;
  for_each_space([&]<class E>(std::type_identity<E>) {
    using Left = Kokkos::LayoutLeft;
    using Right = Kokkos::LayoutRight;
    using Copies = ke::ScatterDuplicated;
    using Single = ke::ScatterNonDuplicated;
    using Atomic = ke::ScatterAtomic;
    using Plain = ke::ScatterNonAtomic;
    constexpr auto sum = ScatterOperation::sum;
    constexpr auto max = ScatterOperation::max;
    const Site site = site_of<E>();

    add_scatter<E, sum, Scalar::real64, 2, Right, Copies, Plain>(catalog, site);
    add_scatter<E, max, Scalar::real32, 1, Right, Single, Atomic, in_full<E>>(catalog, site);
    if constexpr (in_full<E>) {
      constexpr auto product = ScatterOperation::product;
      constexpr auto min = ScatterOperation::min;
      add_scatter<E, sum, Scalar::int32, 1, Left, Single, Atomic>(catalog, site);
      add_scatter<E, sum, Scalar::complex64, 3, Left, Copies, Atomic>(catalog, site);
      add_scatter<E, sum, Scalar::complex32, 1, Right, Single, Plain>(catalog, site);
      add_scatter<E, product, Scalar::real64, 1, Left, Copies, Plain, true>(catalog, site);
      add_scatter<E, product, Scalar::complex32, 2, Right, Single, Atomic>(catalog, site);
      add_scatter<E, product, Scalar::int32, 3, Right, Single, Plain>(catalog, site);
      add_scatter<E, min, Scalar::int32, 1, Right, Copies, Atomic, true>(catalog, site);
      add_scatter<E, min, Scalar::real64, 2, Left, Single, Plain>(catalog, site);
      add_scatter<E, min, Scalar::real32, 3, Right, Single, Atomic>(catalog, site);
      add_scatter<E, max, Scalar::int64, 2, Left, Copies, Plain>(catalog, site);
      add_scatter<E, max, Scalar::real64, 3, Right, Copies, Plain>(catalog, site);
    }
    // LayoutLeft has code of its own for static extents.
    if constexpr (in_full<E> && runs_on_host<E>) {
      add_scatter_rank<E, double****, Right>(catalog, site);
      add_scatter_rank<E, double*****, Right>(catalog, site);
      add_scatter_rank<E, double******, Right>(catalog, site);
      add_scatter_rank<E, double*******, Right>(catalog, site);
      add_scatter_rank<E, double* [2], Left>(catalog, site);
      add_scatter_rank<E, double* [2][3], Left>(catalog, site);
      add_scatter_rank<E, double* [2][3][2], Left>(catalog, site);
      add_scatter_rank<E, double* [2][3][2][3], Left>(catalog, site);
      add_scatter_rank<E, double* [2][3][2][3][2], Left>(catalog, site);
      add_scatter_rank<E, double* [2][3][2][3][2][3], Left, true>(catalog, site);
    }
  });
}

}  // namespace atomicheck::detail
