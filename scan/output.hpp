// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <string>
#include <vector>

#include "atomicheck/reader/run.hpp"
#include "atomicheck/results/report.hpp"
#include "scan/findings.hpp"

namespace atomicheck::detail::scan {

// What would make it faster on that target. Empty if it is as fast as it can be.
std::string advice_on(const Target& target, const Atomic& atomic);

// How much slower than a native add the benchmarks found it. Empty if they have no such row.
std::string measured_cost(const Target& target, const Atomic& atomic,
                          const std::vector<Run>& benchmarks);

// The worst kernels first. The last line says what was read.
std::string findings_text(const Findings& findings, const std::vector<Run>& benchmarks);

// It has no verdict if some code was not read.
Report report_of(const Findings& findings);

}  // namespace atomicheck::detail::scan
