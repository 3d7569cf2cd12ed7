// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "atomicheck/engine/check.hpp"

namespace atomicheck::detail::containers {

// Each has a source of its own, so that they compile beside checks.cpp.
void add_scatter_views(Catalog& catalog);
void add_atomic_views(Catalog& catalog);
void add_keyed_reductions(Catalog& catalog);

}  // namespace atomicheck::detail::containers
