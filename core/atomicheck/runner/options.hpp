// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "atomicheck/engine/check.hpp"
#include "atomicheck/results/ranks.hpp"
#include "atomicheck/results/report.hpp"
#include "atomicheck/runner/runtime.hpp"

namespace atomicheck::detail {

enum class Tier : std::uint8_t { smoke, release, soak };

const char* name_of(Tier tier);

// All that decides a run: the program, its command line, and its place in a job.
struct Options {
  std::string program;
  Suite suite = Suite::full;
  std::size_t suite_checks = 0;
  Runtime runtime;
  Tier tier = Tier::release;
  std::string filter;
  std::uint64_t seed = 1;
  double timeout = 0;
  bool is_timeout_given = false;  // otherwise it grows with the slowdown of the device
  std::string json;
  std::string reproducers;
  std::vector<std::string> defect_files;
  bool list = false;
  bool strict = false;
  bool in_process = false;
  bool verbose = false;
  bool shard = false;
  Rank rank;
  std::vector<std::string> gtest_flags;
  std::vector<std::string> kokkos_flags;

  Effort effort() const;
};

// What --help says besides the flags.
struct Help {
  std::string purpose = "Checks the atomic operations of the Kokkos that it was built with.";
  std::string launcher;
  std::string example = "--tier smoke --filter /double --json results.json";
  std::string other_flags = "Kokkos's flags (--kokkos-*) work too.";
};

// Nothing if the command line only asked for help, which has then been printed. Throws an
// InputError.
std::optional<Options> parse_options(int argc, const char* const* argv, const std::string& version,
                                     const Help& help, const Rank& rank, double least_timeout);

}  // namespace atomicheck::detail
