// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "atomicheck/bench/row.hpp"
#include "atomicheck/engine/check.hpp"
#include "atomicheck/results/ranks.hpp"

namespace atomicheck::detail::bench {

struct BenchOptions {
  Seconds budget{};  // of one repetition; zero only verifies
  bool all = false;
  bool only_streams = false;
  bool list = false;         // by either flag
  bool lists_names = false;  // by --list, which prints nothing else
  std::optional<std::string> filter;
  std::optional<UserProblem> problem;
  std::string output;         // --json or --benchmark_out, with the rank in it
  std::string output_format;  // --benchmark_out_format
  bool prints_summary = true;
  std::string against;  // the program of another build
  bool serves = false;
  std::vector<std::string> words;  // of the whole command line
  StreamOptions streams;
  std::vector<std::string> benchmark_flags;
  std::vector<std::string> kokkos_flags;
};

// Nothing if the command line only asked for help. Throws an InputError.
std::optional<BenchOptions> parse_bench_options(int argc, char** argv, const std::string& version,
                                                const Rank& rank, bool has_own_rows);

// The file that these words name, also on a command line that is refused.
std::string output_among(const std::vector<std::string>& words);

}  // namespace atomicheck::detail::bench
