// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "atomicheck/reader/run.hpp"
#include "gate/policy.hpp"

namespace atomicheck::detail::gate {

// One benchmark row against the same row of the baseline.
struct Comparison {
  enum class Verdict : std::uint8_t { faster, same, slower, unclear };

  Verdict verdict = Verdict::unclear;
  double before = 1;  // per second
  double after = 1;
  bool is_control = false;  // it times nothing of Kokkos's, and so never blocks
  double noise = 1;         // the factor by which the machine alone may have changed it
  std::string noise_source;

  double ratio() const { return after / before; }
  // Such as "from 8.00 G/s to 4.00 G/s, 0.50× the baseline".
  std::string text() const;
};

const char* name_of(Comparison::Verdict verdict);
// Such as "8.00 G/s".
std::string rate_text(double rate);

// The benchmark runs of one build on one hardware, whose repetitions are pooled. Builds stay apart,
// or a fast one would hide a slow one.
struct BuildComparison {
  Group runs;
  Group baselines;
  std::map<std::string, Comparison> rows;
};

using Comparisons = std::map<std::string, BuildComparison>;

Comparisons compare_speed(const Runs& runs, const Policy& policy);

// Null if the baseline lacks the row.
const Comparison* find_comparison(const Comparisons& comparisons, const Run& run,
                                  const std::string& row);

}  // namespace atomicheck::detail::gate
