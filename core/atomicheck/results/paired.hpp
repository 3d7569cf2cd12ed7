// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// A row that two builds timed in turns. A round is a few pairs, from one process of each build.

#include "atomicheck/results/measurement.hpp"

namespace atomicheck::detail {

// How many rounds a row must have had before it counts as slower.
inline constexpr int paired_rounds = 7;

// Its rate over the baseline's: the median of its rounds, each of which is the median of its pairs.
double paired_ratio(const Measurement& row);

// Whether it looks slower so far: by at least 5% in the first round, and in all later ones but one.
bool needs_another_round(const Measurement& row);

// Whether it still does after all rounds.
bool stays_slower(const Measurement& row);

}  // namespace atomicheck::detail
