// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <string>
#include <vector>

#include "atomicheck/reader/run.hpp"
#include "atomicheck/results/report.hpp"
#include "scan/findings.hpp"

namespace atomicheck::detail::scan {

// The worst kernels first. The last line says what was read.
std::string findings_text(const Findings& findings, const std::vector<Run>& benchmarks);

// It has no verdict if some code was not read.
Report report_of(const Findings& findings);

}  // namespace atomicheck::detail::scan
