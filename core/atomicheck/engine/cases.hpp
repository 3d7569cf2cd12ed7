// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <span>
#include <vector>

#include "atomicheck/engine/target.hpp"
#include "atomicheck/model/edge_values.hpp"

namespace atomicheck::detail {

struct CaseResult {
  Effect<Value> got;
  bool guards_intact = true;
};

enum class Placement {
  natural,        // at multiples of the type's size, and so at every offset in a word
  least_aligned,  // aligned as the type asks and no better
};

// Runs each case on a thread and a cell of its own, and compares with the model inside the space.
class CaseRun {
 public:
  CaseRun(const Target& target, Call call, std::span<const Case> cases,
          Placement placement = Placement::natural);

  bool matched_by_bits() const { return mismatches_ == 0; }
  std::vector<CaseResult> results() const;

 private:
  const Target& target_;
  CaseTable table_;
  std::uint64_t mismatches_ = 0;
};

}  // namespace atomicheck::detail
