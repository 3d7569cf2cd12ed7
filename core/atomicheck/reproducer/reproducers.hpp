// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <filesystem>

#include "atomicheck/results/report.hpp"

namespace atomicheck::detail {

// Both throw an InputError that names the path and the cause.

// Makes the folder, so that a bad path is refused before any check runs.
void require_reproducer_folder(const std::filesystem::path& folder);

// A folder for each cause and each known defect that showed. See docs/check-kokkos.md.
void write_reproducers(const std::filesystem::path& folder, const Report& report);

}  // namespace atomicheck::detail
