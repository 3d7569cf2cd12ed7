// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/containers/acquisition_driver.hpp"
#include "atomicheck/checks/containers/bin_sort_driver.hpp"
#include "atomicheck/checks/containers/bitset_driver.hpp"
#include "atomicheck/checks/containers/map_driver.hpp"
#include "atomicheck/suite/catalog.hpp"
#include "atomicheck/suite/containers/parts.hpp"

namespace atomicheck::detail {
namespace containers {
namespace {

template <class E>
void add_other_containers(Catalog& catalog) {
  const Site site = site_of<E>();
  add_map<E, MapKind::int_to_double>(catalog, site);
  add_bitset<E>(catalog, site);
  add_memory_pool<E>(catalog, site);
  add_bin_sort<E>(catalog, site);
  if constexpr (in_full<E>) {
    add_map<E, MapKind::colliding_set>(catalog, site);
    add_tokens<E, TokenKind::global>(catalog, site);
    add_tokens<E, TokenKind::instance>(catalog, site);
    add_tokens<E, TokenKind::bounded>(catalog, site);
    add_tokens<E, TokenKind::team>(catalog, site);
    add_random_pool<E, Kokkos::Random_XorShift64_Pool>(catalog, site, "xorshift64");
    add_random_pool<E, Kokkos::Random_XorShift1024_Pool>(catalog, site, "xorshift1024");
  }
}

}  // namespace
}  // namespace containers

void add_container_checks(Catalog& catalog) {
  containers::add_scatter_views(catalog);
  containers::add_atomic_views(catalog);
  for_each_space([&](auto space) {
    containers::add_other_containers<typename decltype(space)::type>(catalog);
  });
  containers::add_keyed_reductions(catalog);
}

}  // namespace atomicheck::detail
