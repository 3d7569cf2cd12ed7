// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <string_view>

#include "atomicheck/engine/check.hpp"
#include "atomicheck/runner/options.hpp"
#include "atomicheck/runner/runtime.hpp"

namespace atomicheck::detail {

// Runs the checks one after the other, with no test framework.
int run_in_order(const Options& options, const Catalog& catalog);

// What sets one program of checks apart from the others.
struct Program {
  Suite suite;
  Catalog (*make_catalog)();
  Runtime runtime;
  int (*run)(const Options&, const Catalog&) = run_in_order;
  Rank (*find_rank)() = rank_from_environment;
  // Does for a test framework's report what the runner does for an earlier results file.
  void (*supersede_report)(int argc, char** argv, const Rank& rank) = nullptr;
};

// For the types that a build has chosen, where none stands for all.
constexpr Suite suite_with_types(std::string_view types) {
  return types.empty() ? Suite::full : Suite::short_type_list;
}

// Reads the command line, runs the checks that it selects, and returns the exit code.
int run_program(int argc, char** argv, const Program& program);

}  // namespace atomicheck::detail
