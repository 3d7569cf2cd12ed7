// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/patterns/add_patterns.hpp"
#include "atomicheck/suite/catalog.hpp"

namespace atomicheck::detail {

void add_pattern_checks(Catalog& catalog) {
  for_each_space([&](auto space) {
    patterns::add_patterns<typename decltype(space)::type>(catalog, "kokkos");
  });
}

}  // namespace atomicheck::detail
