// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "atomicheck/engine/check.hpp"

namespace atomicheck::detail::call_sites {

// Half of the family's compile time, so they have a source of their own.
void add_constant_checks(Catalog& catalog);

}  // namespace atomicheck::detail::call_sites
