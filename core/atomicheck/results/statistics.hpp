// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <vector>

namespace atomicheck::detail {

// Two samples that were taken under like conditions.
struct Stratum {
  std::vector<double> a;
  std::vector<double> b;
};

using Strata = std::vector<Stratum>;

// Mann and Whitney's one-sided U test, summed over strata: the probability that `a` ranks this low
// or lower, if in each both come from one distribution. Exact for small samples; a tie counts
// against significance.
double p_value(const Strata& strata);

// The upper decile of one side's samples: a geometric mean, in which a stratum counts by its size.
double upper_decile(const Strata& strata, std::vector<double> Stratum::*side);

// Holm's method: which of these stay significant, with a chance of `level` that any does by luck.
std::vector<bool> holm_significant(const std::vector<double>& p_values, double level);

}  // namespace atomicheck::detail
