// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Which way to reduce by key is the fastest, for the benchmark's advice and for the gate's.

#include <map>
#include <string>

#include "atomicheck/results/measurement.hpp"

namespace atomicheck::detail {

struct Fastest {
  std::string strategy;
  double gain = 0;  // over direct atomics; 0 if those were not timed
};

// By the name of each case, which is that of its rows without their strategy. A row that computed a
// wrong result does not count. The portable strategies are those that need only Kokkos or
// atomicheck, and could replace direct atomics.
std::map<std::string, Fastest> fastest_strategies(const Measurements& rows, bool only_portable);

}  // namespace atomicheck::detail
