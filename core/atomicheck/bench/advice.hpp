// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <string>
#include <vector>

#include "atomicheck/results/measurement.hpp"

namespace atomicheck::detail::bench {

// Tables of the rows, in this order; then the fastest strategy for each case, and the cliffs.
std::string summary_text(const std::vector<RowName>& order, const Measurements& rows);

}  // namespace atomicheck::detail::bench
