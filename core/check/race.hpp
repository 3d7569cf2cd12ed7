#pragma once

#include <functional>
#include <vector>

#include "check.hpp"
#include "plan/plan.hpp"
#include "target.hpp"

namespace atomicheck::detail {

// One shape of race. It grows, up to `top_level`, while its launches stay short.
struct Trial {
  std::function<Script(const Cast&)> plan;
  int top_level = 2;
  int level = 0;
  bool in_slow_motion = false;  // which opens windows that otherwise last a cycle or two
};

// Launches the trials in turn until the time is spent and their racy twins have been caught often
// enough. The first must be the best source of that evidence.
Result run_trials(const Target& target, Call call, std::vector<Trial> trials, const Effort& effort,
                  Random& random);

// The share of a full race that a check under one of many conditions gets.
inline Effort brief(Effort effort) {
  effort.race_time /= 6;
  effort.random_cases /= 16;
  return effort;
}

// A concurrent check of the offer, which is skipped where the space has only one thread.
Check race_check(const Target& target, std::string family, const Offer& offer,
                 const std::string& suffix = {});

}  // namespace atomicheck::detail
