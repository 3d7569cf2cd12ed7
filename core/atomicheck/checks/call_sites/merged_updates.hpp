// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// A model of what Clang's AMDGPU atomic optimiser makes of floating adds of one operand to one
// cell. A wavefront's first lane adds (active lanes × operand). The lane that has k active ones
// before it takes that update's old value plus (k × operand) for its own. Each step rounds.

#include <vector>

#include "atomicheck/checks/call_sites/use.hpp"

namespace atomicheck::detail::call_sites {

struct UniformUpdates {
  Op op;  // add or sub
  Use use;
  Value first;
  Value operand;
  Value left;
  std::vector<int> callers;    // their threads, in rising order
  std::vector<Value> results;  // of each caller, if the use keeps one
};

// Whether wavefronts of 32 lanes, or of 64, give exactly these values in some order.
bool are_merged(const TypeModel& type, const UniformUpdates& updates);

}  // namespace atomicheck::detail::call_sites
