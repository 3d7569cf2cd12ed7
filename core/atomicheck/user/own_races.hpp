// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "atomicheck/engine/target.hpp"

namespace atomicheck::detail {

// `contention` for calls among which are a user's own. Those may update a value member by member,
// and so need not be atomic beside an exchange, nor take effect on all members in the same order.
void add_own_contention_checks(Catalog& catalog, const SharedTarget& target);

}  // namespace atomicheck::detail
