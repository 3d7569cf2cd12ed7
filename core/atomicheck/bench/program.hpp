// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "atomicheck/bench/options.hpp"
#include "atomicheck/runner/runtime.hpp"

namespace atomicheck::detail::bench {

// What sets one benchmark program apart from the other.
struct BenchProgram {
  const char* name;
  Runtime runtime;
  int (*run)(const BenchOptions& options, Environment& environment);
  Rank (*find_rank)() = rank_from_environment;
  bool has_own_rows = true;  // streams and reductions, of which only some run by default
};

// Reads the command line, runs the program, and returns the exit code.
int run_bench_program(int argc, char** argv, const BenchProgram& program);

}  // namespace atomicheck::detail::bench
