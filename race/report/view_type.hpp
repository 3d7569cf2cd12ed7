// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The type of the View that made an allocation. Kokkos does not tell its tools, but the name of the
// constructor does.

#include <cstddef>
#include <string>
#include <vector>

#include "race/rules/findings.hpp"

namespace atomicheck::race {

struct ViewType {
  bool is_known = false;
  std::size_t value_size = 0;  // 0 unless it is a number
  std::size_t dynamic_rank = 0;
  std::vector<std::size_t> static_extents;
  bool is_layout_left = false;
  bool is_strided = false;
  // So it is in the default space, which is a device's if there is one.
  bool names_no_space = false;
  bool may_be_of_dual_view = true;
};

const ViewType& view_type_of(SiteId allocation);

// Such as "f(1412, 0)".
std::string name_of(const Cell& cell);

}  // namespace atomicheck::race
