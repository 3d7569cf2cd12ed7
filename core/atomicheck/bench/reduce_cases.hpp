// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Which keyed reductions are timed: the suite's own, or the user's problem.

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "atomicheck/results/measurement.hpp"

namespace atomicheck::detail::bench {

enum class Keys { uniform, zipf, sorted, local, deposit, assembly, file };

// What is reduced into how many cells, by which keys.
struct ReduceShape {
  Keys keys = Keys::uniform;
  int cells = 1024;
  int components = 1;
  int items = 0;  // 0: as many as suit the space
  std::shared_ptr<const std::vector<int>> file_keys = {};
};

// One row of every strategy.
struct ReduceCase {
  RowName name;
  ReduceShape shape;
  bool by_default;
};

struct UserProblem {
  std::string op = "sum";
  std::string type = "double";
  ReduceShape shape;
};

// The flags that pose a problem, as they were typed.
struct ProblemFlags {
  std::optional<std::string> op;
  std::optional<std::string> type;
  std::optional<std::string> keys;
  std::optional<std::string> keys_file;
  std::optional<double> components;
  std::optional<double> cells;
  std::optional<double> items;
};

// Nothing if no flag was given. Throws an InputError.
std::optional<UserProblem> problem_from(const ProblemFlags& flags);

// For a problem that this build has no kernels for.
std::string why_not_timed(const UserProblem& problem);

// The kernels that one instantiation of the strategies has.
struct ReduceKernels {
  std::string space;
  bool on_cpu;
  std::string op;
  std::string type;
  bool has_components;
};

std::vector<ReduceCase> reduce_cases(const ReduceKernels& kernels,
                                     const std::optional<UserProblem>& problem);

}  // namespace atomicheck::detail::bench
