// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <vector>

#include "atomicheck/model/random.hpp"
#include "atomicheck/model/type_model.hpp"

namespace atomicheck::detail {

// The inputs of one call on one cell.
struct Case {
  Value cell;
  Value operand;
  Value expected;  // compare-exchange only
};

WidestUnsigned random_bits(Random& random);

// Values on which wrong implementations differ from right ones, plain ones first.
std::vector<Value> edge_values(const TypeModel& type);

// Every pair of edge values and `random_cases` more, less those with no promised result.
std::vector<Case> value_cases(const TypeModel& type, Op op, int random_cases, Random& random);

inline constexpr int byte_values = 256;

// For an 8-bit integer: some of its values as the cell, each with every operand that has a promise.
std::vector<Case> byte_pairs(const TypeModel& type, Op op, int first_cell, int cells);

// Signalling and quiet NaNs with payloads, whose bits a load, a store or an exchange must keep.
std::vector<Case> nan_cases(const TypeModel& type);

}  // namespace atomicheck::detail
