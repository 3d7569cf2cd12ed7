// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Whether a compare-exchange ever fails several times in a row is up to the caches, and some all
// but rule it out. A forced interleaving leaves nothing to timing: it stops one thread before each
// access to the cell, and makes a rival's exchange there.

#include <optional>

#include "atomicheck/engine/check.hpp"
#include "atomicheck/engine/target.hpp"

namespace atomicheck::detail {

// The rival takes no lock, so the type must need none.
std::optional<Result> fail_by_forced_interleaving(const Target& target, Call call, Random& random);

}  // namespace atomicheck::detail
