// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <string>
#include <vector>

#include "atomicheck/reader/run.hpp"
#include "scan/findings.hpp"

namespace atomicheck::detail::scan {

// What would make it faster on that target. Empty if it is as fast as it can be.
std::string advice_on(const Target& target, const Atomic& atomic);

// How much slower than a native add the benchmarks found it. Empty if they have no such row.
std::string measured_cost(const Target& target, const Atomic& atomic,
                          const std::vector<Run>& benchmarks);

}  // namespace atomicheck::detail::scan
