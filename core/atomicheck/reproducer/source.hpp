// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <string>

#include "atomicheck/results/report.hpp"

namespace atomicheck::detail {

// A program that needs only Kokkos, and shows what the failed check did. Empty if there is none
// for a check of its kind.
std::string reproducer_source(const Entry& failure, const std::string& summary);

// Its CMakeLists.txt.
std::string reproducer_project(const std::string& compiler_flags);

}  // namespace atomicheck::detail
