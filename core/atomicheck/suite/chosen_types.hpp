// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// ATOMICHECK_TYPES names the rows of the list of types to instantiate, as "/int/double/", or is
// empty for all.

#include <algorithm>
#include <string_view>
#include <tuple>

#include "atomicheck/model/type_list.hpp"

namespace atomicheck::detail {

// NOLINTNEXTLINE(*-redundant-string-init)
inline constexpr std::string_view chosen_types = ATOMICHECK_TYPES;

constexpr int times_chosen(std::string_view name) {
  int times = 0;
  for (std::size_t start = 0, end = 0;
       (end = chosen_types.find('/', start + 1)) != std::string_view::npos; start = end) {
    if (chosen_types.substr(start + 1, end - start - 1) == name) ++times;
  }
  return times;
}

constexpr bool is_chosen(std::string_view name) {
  return chosen_types.empty() || times_chosen(name) > 0;
}

template <int... rows>
constexpr bool are_all_listed(std::integer_sequence<int, rows...> /*rows*/) {
  const int listed = (times_chosen(ListedType<rows>().name) + ...);
  return chosen_types.empty() ||
         listed + 1 == std::count(chosen_types.begin(), chosen_types.end(), '/');
}

static_assert(are_all_listed(std::make_integer_sequence<int, type_count>()),
              "atomicheck_add_checks: one of the TYPES " ATOMICHECK_TYPES
              " is not in atomicheck/model/types.inc");

}  // namespace atomicheck::detail
