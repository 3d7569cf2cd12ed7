// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Which calls to check on a user's type, and why not the others.

#include <set>
#include <string>
#include <vector>

#include "atomicheck/user/prepared_type.hpp"

namespace atomicheck::detail {

struct UserCall : ApiCall {
  std::string function;  // as the user names it: "atomic_fetch_add"
  bool is_own = false;
  bool is_required = false;

  bool is_selected() const { return skip_reason.empty(); }
};

// All of Kokkos's calls, or the one of check_function. Throws a std::invalid_argument if the
// options name another.
std::vector<UserCall> select_calls(const PreparedType& prepared, const TypeOptions& options);

// Those of the selected calls that are not the user's own.
std::set<Op> kokkos_operations(const std::vector<UserCall>& calls);

// What Kokkos needs of a user's type for the operation, such as "+". Empty if none is checked.
const char* operator_of(Op op);

}  // namespace atomicheck::detail
