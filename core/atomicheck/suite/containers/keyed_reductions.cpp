// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/containers/kernel_scatter_driver.hpp"
#include "atomicheck/suite/catalog.hpp"

namespace atomicheck::detail {

// Between them they take every way in which reduce_by_key and the scatters update a cell.
void add_reduce_by_key_checks(Catalog& catalog) {
  using namespace containers;
  for_each_space([&]<class E>(std::type_identity<E>) {
    using By = KeyedOperation;
    const Site site = site_of<E>("atomicheck");
    add_keyed_reduction<E, By::sum, double>(catalog, site, "double");
    add_keyed_reduction<E, By::reproducible_sum, double>(catalog, site, "double");
    add_kernel_scatter<E, false, double, true>(catalog, site, "double");
    add_kernel_scatter<E, true, double, true>(catalog, site, "double");
    if constexpr (in_full<E>) {
      add_kernel_scatter<E, false, int, false>(catalog, site, "int");
      add_keyed_reduction<E, By::count, int>(catalog, site, "int");
      add_keyed_reduction<E, By::sum, long long, long long, std::int64_t, true>(catalog, site,
                                                                                "long_long");
      add_keyed_reduction<E, By::sum, short>(catalog, site, "short");
      add_keyed_reduction<E, By::sum, Kokkos::complex<float>, float, unsigned, true>(
          catalog, site, "complex_float");
      add_keyed_reduction<E, By::sum, Record<float, 3>, float>(catalog, site, "float3");
      add_keyed_reduction<E, By::min, double>(catalog, site, "double");
      add_keyed_reduction<E, By::max, int>(catalog, site, "int");
      add_keyed_reduction<E, By::bit_or, unsigned>(catalog, site, "unsigned");
      add_keyed_reduction<E, By::min_loc, Kokkos::ValLocScalar<int, int>, int>(catalog, site,
                                                                               "int2");
      add_keyed_reduction<E, By::reproducible_sum, Kokkos::complex<float>, float, std::uint64_t,
                          true>(catalog, site, "complex_float");
    }
  });
}

}  // namespace atomicheck::detail
