// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <filesystem>
#include <string>

#include "atomicheck/results/report.hpp"
#include "atomicheck/support/own_files.hpp"

namespace atomicheck::detail {

// Raised only when a field goes or changes its meaning. docs/results.md describes the file.
inline constexpr int results_format = 1;

OutputKind results_kind();

std::string results_text(const Report& report);

// Throws an InputError if it cannot, or if the path holds a file of another kind.
void write_results(const std::filesystem::path& path, const Report& report);

}  // namespace atomicheck::detail
