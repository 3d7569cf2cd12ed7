// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "atomicheck/pattern/pattern.hpp"

namespace atomicheck::detail::gate {

struct Waiver {
  Pattern checks;
  std::string reason;
  std::string expires;  // as 2027-01-31; it still holds on that day
};

// docs/gate.md describes the TOML that this is read from.
struct Policy {
  std::vector<std::string> spaces;
  std::vector<std::string> build_lanes;
  std::string tier;
  bool allow_inconclusive = false;
  bool allow_emulated = false;
  bool allow_partial = false;  // from the command line
  bool block_slow_paths = true;
  bool allow_uncompared_baseline = false;
  bool block_all_known_defects = false;
  std::vector<std::string> blocking_defects;
  double least_slowdown = 1.6;
  std::optional<double> least_paired_slowdown;  // by default it depends on the space
  double machine_slowdown = HUGE_VAL;
  std::vector<Waiver> waivers;
};

// Throws an InputError that names the file, the line and the cause.
Policy read_policy(const std::string& path);

// Higher for a tier that tries harder; 0 for what is none.
int rank_of_tier(const std::string& tier);

}  // namespace atomicheck::detail::gate
