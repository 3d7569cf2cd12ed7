// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/containers/acquisition_driver.hpp"
#include "atomicheck/checks/containers/bin_sort_driver.hpp"
#include "atomicheck/checks/containers/bitset_driver.hpp"
#include "atomicheck/checks/containers/map_driver.hpp"
#include "atomicheck/checks/containers/memory_pool_driver.hpp"
#include "atomicheck/suite/catalog.hpp"

namespace atomicheck::detail {

void add_container_checks(Catalog& catalog) {
  using namespace containers;
  for_each_space([&]<class E>(std::type_identity<E>) {
    const Site site = site_of<E>();
    add_map<E, MapKind::int_to_double>(catalog, site);
    add_bitset<E>(catalog, site);
    add_memory_pool<E>(catalog, site);
    add_bin_sort<E, 1, in_full<E> ? 3 : 1>(catalog, site);
    if constexpr (runs_on_host<E>) add_token_search(catalog, site);
    if constexpr (in_full<E>) {
      add_bin_sort<E, 3, 0>(catalog, site);
      add_map<E, MapKind::colliding_set>(catalog, site);
      add_tokens<E, TokenKind::global>(catalog, site);
      add_tokens<E, TokenKind::instance>(catalog, site);
      add_tokens<E, TokenKind::bounded>(catalog, site);
      add_tokens<E, TokenKind::team>(catalog, site);
      add_random_pool<E, Kokkos::Random_XorShift64_Pool>(catalog, site, "xorshift64");
      add_random_pool<E, Kokkos::Random_XorShift1024_Pool>(catalog, site, "xorshift1024");
#if KOKKOS_VERSION >= 50200
      add_random_pool<E, Kokkos::Random_SFC64_Pool>(catalog, site, "sfc64");
#endif
    }
  });
}

}  // namespace atomicheck::detail
