// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What atomicheck adds to Google Benchmark's file. docs/results.md describes it.

#include <map>
#include <string>

#include "atomicheck/results/environment.hpp"
#include "atomicheck/support/own_files.hpp"

namespace atomicheck::detail::bench {

inline constexpr const char* checksum_key = "atomicheck_checksum";

OutputKind benchmarks_kind();

// Our keys of the file's `context`. `reason` says why the run is incomplete, if it is.
std::map<std::string, std::string> context_of(const Environment& environment,
                                              const std::string& reason);

// The whole file of a run that has not got as far as any row.
std::string file_without_rows(const Environment& environment, const std::string& reason);

}  // namespace atomicheck::detail::bench
