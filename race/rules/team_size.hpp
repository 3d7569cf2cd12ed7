// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Finds results that depend on the size of a team that may have any size. Trials run the launch
// with teams of one, at the usual size, and at that size in reverse, which shows what order alone
// changes.

#include <optional>

#include "race/launch/trial.hpp"
#include "race/order/actors.hpp"

namespace atomicheck::race {

class SizeComparison {
 public:
  // Before the launch runs.
  SizeComparison(const TeamLaunch& launch, const TeamShape& shape);
  // After it has, when its records tell who wrote the cell.
  void report() const;

 private:
  int size_;
  int stride_ = 1;  // between the teams that were tried
  std::optional<trial::Comparison> difference_;
};

}  // namespace atomicheck::race
