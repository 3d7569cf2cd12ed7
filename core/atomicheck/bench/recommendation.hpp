// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <string>
#include <vector>

#include "atomicheck/results/measurement.hpp"

namespace atomicheck::detail::bench {

// Which strategy to use for the first reduction of `order`: one sentence, and the line of code.
// Empty unless direct atomics and another portable strategy were timed.
std::string recommendation(const std::vector<RowName>& order, const Measurements& rows);

}  // namespace atomicheck::detail::bench
