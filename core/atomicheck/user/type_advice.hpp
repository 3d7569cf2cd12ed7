// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What follows from a type's layout and from the Kokkos in use, whatever the checks show.

#include <string>
#include <vector>

#include "atomicheck/user/select_calls.hpp"

namespace atomicheck::detail {

struct TypeDefect {
  std::string id;  // in the built-in lists, which name the suite's types and so match no user's
  std::string advice;
};

// Both speak of Kokkos's functions among the selected calls, and not of the user's own.
std::vector<std::string> warnings_for(const PreparedType& prepared,
                                      const std::vector<UserCall>& calls);
std::vector<TypeDefect> defects_for(const PreparedType& prepared,
                                    const std::vector<UserCall>& calls);

}  // namespace atomicheck::detail
