// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The checker's environment variables. docs/race-check.md describes them.

#include <string>

namespace atomicheck::race {

struct Gpu;

struct Settings {
  std::string results;
  std::string waivers;
  int team_size = 32;
  bool has_gpu_teams = false;
  bool has_strict_fences = false;
  const Gpu* gpu = nullptr;  // for which to list the atomics, if any
};

// The first call throws an InputError if a variable is wrong.
const Settings& settings();

}  // namespace atomicheck::race
