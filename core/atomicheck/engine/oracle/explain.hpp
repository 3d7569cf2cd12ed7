// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <string>
#include <vector>

#include "atomicheck/engine/script.hpp"
#include "atomicheck/engine/target.hpp"

namespace atomicheck::detail {

// Names the calls and values behind a launch that its oracle refused.
std::string explain(const Target& target, const Script& script, const Recording& recording);

// The calls on the first cell that went wrong, or all if no one cell can be told. Each once.
std::vector<Call> suspects(const Script& script, const Recording& recording);

}  // namespace atomicheck::detail
