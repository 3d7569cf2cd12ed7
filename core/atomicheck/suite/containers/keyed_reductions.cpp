// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/containers/keyed_reduction_driver.hpp"
#include "atomicheck/suite/containers/parts.hpp"

namespace atomicheck::detail::containers {
namespace {

// Between them they take every way in which the header updates a cell.
template <class E>
void add_keyed_reductions_in(Catalog& catalog) {
  using Op = KeyedOperation;
  const Site site = site_of<E>("atomicheck");
  add_keyed_reduction<E, Op::sum, double>(catalog, site, "double");
  add_keyed_reduction<E, Op::reproducible_sum, double>(catalog, site, "double");
  if constexpr (in_full<E>) {
    add_keyed_reduction<E, Op::count, int>(catalog, site, "int");
    add_keyed_reduction<E, Op::sum, long long, long long, std::int64_t, true>(catalog, site,
                                                                              "long_long");
    add_keyed_reduction<E, Op::sum, short>(catalog, site, "short");
    add_keyed_reduction<E, Op::sum, Kokkos::complex<float>, float, unsigned, true>(catalog, site,
                                                                                   "complex_float");
    add_keyed_reduction<E, Op::sum, Record<float, 3>, float>(catalog, site, "float3");
    add_keyed_reduction<E, Op::min, double>(catalog, site, "double");
    add_keyed_reduction<E, Op::max, int>(catalog, site, "int");
    add_keyed_reduction<E, Op::bit_or, unsigned>(catalog, site, "unsigned");
    add_keyed_reduction<E, Op::min_loc, Kokkos::ValLocScalar<int, int>, int>(catalog, site, "int2");
    add_keyed_reduction<E, Op::reproducible_sum, Kokkos::complex<float>, float, std::uint64_t,
                        true>(catalog, site, "complex_float");
  }
}

}  // namespace

void add_keyed_reductions(Catalog& catalog) {
  for_each_space(
      [&](auto space) { add_keyed_reductions_in<typename decltype(space)::type>(catalog); });
}

}  // namespace atomicheck::detail::containers
