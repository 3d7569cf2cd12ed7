// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/suite/catalog.hpp"

#include <algorithm>
#include <utility>

namespace atomicheck::detail {

Catalog make_catalog() {
  std::map<int, ChecksOfType> checks_by_row;
  [&]<int... Share>(std::integer_sequence<int, Share...>) {
    (add_share_of_types<Share>(checks_by_row), ...);
  }
  (std::make_integer_sequence<int, ATOMICHECK_SHARES>{});

  Catalog catalog;
  const auto add_of_each_type = [&](Catalog ChecksOfType::*part) {
    for (auto& [row, checks] : checks_by_row)
      std::move((checks.*part).begin(), (checks.*part).end(), std::back_inserter(catalog));
  };
  add_of_each_type(&ChecksOfType::calls);
  add_pattern_checks(catalog);
  add_library_checks(catalog);
  add_of_each_type(&ChecksOfType::native);
  add_of_each_type(&ChecksOfType::two_sided);
  add_kernel_checks(catalog);
  add_of_each_type(&ChecksOfType::ordered);
  add_scatter_view_checks(catalog);
  add_atomic_view_checks(catalog);
  add_container_checks(catalog);
  add_reduce_by_key_checks(catalog);
  add_constant_checks(catalog);
  add_call_site_checks(catalog);
  return catalog;
}

}  // namespace atomicheck::detail
