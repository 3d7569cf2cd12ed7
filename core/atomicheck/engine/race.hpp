// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <functional>
#include <vector>

#include "atomicheck/engine/check.hpp"
#include "atomicheck/engine/plan/plan.hpp"
#include "atomicheck/engine/target.hpp"
#include "atomicheck/results/report.hpp"

namespace atomicheck::detail {

// One shape of race. It grows, up to `top_level`, while its launches stay short.
struct Trial {
  std::function<Script(const RaceShape&)> plan;
  int top_level = 2;
  int level = 0;
  bool single_steps =
      false;  // on a tripwire, which opens windows that otherwise last a cycle or two
};

// Launches the trials in turn until the time is spent and their negative controls have been caught
// often enough. The first must be the best source of that evidence.
Result run_trials(const Target& target, Call call, std::vector<Trial> trials, const Effort& effort,
                  Random& random);

// A concurrent check of the call, which is skipped where the space has only one thread.
Check race_check(const Target& target, std::string family, const ApiCall& api_call,
                 const std::string& suffix = {});

}  // namespace atomicheck::detail
