// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstddef>
#include <cstdint>

#include "atomicheck/engine/launch_arguments.hpp"

namespace atomicheck::detail {

// The oracle's pass over what a launch left, as a kernel. Item i is the i-th expectation and the
// i-th balanced cell.
struct OracleArguments {
  int value_size = 0;
  const ValueBits* value_bits = nullptr;
  bool ordered = true;
  const std::byte* returned = nullptr;
  const std::byte* cells = nullptr;
  const Expectation* expectations = nullptr;
  const std::uint32_t* members = nullptr;
  const std::uint64_t* allowed = nullptr;
  const std::uint32_t* balanced_cells = nullptr;
  int expectation_count = 0;
  int balanced_count = 0;

  int items() const {
    return expectation_count > balanced_count ? expectation_count : balanced_count;
  }

  ATOMICHECK_PORTABLE bool holds(const Expectation& expectation) const {
    std::uint64_t sum = 0;
    for (std::uint32_t i = 0; i < expectation.members; ++i) {
      const std::uint32_t member = members[expectation.first_member + i];
      const bool is_final = (member & Expectation::final_value) != 0;
      const std::byte* value = is_final ? cells + (member & ~Expectation::final_value)
                                        : returned + std::size_t{member} * value_size;
      sum += digest(value, value_size, *value_bits, ordered || is_final ? i : 0);
    }
    const std::uint64_t* low = allowed + expectation.first_allowed;
    for (std::uint32_t span = expectation.allowed; span > 1; span -= span / 2) {
      if (low[span / 2] <= sum) low += span / 2;
    }
    return *low == sum;
  }

  ATOMICHECK_PORTABLE void operator()(int item, Tally& tally) const {
    if (item < expectation_count && !holds(expectations[item])) ++tally.count;
    if (item < balanced_count) {
      const std::uint32_t cell = balanced_cells[item];
      tally.digests += digest(cells + cell, value_size, *value_bits, cell);
    }
  }
};

// Reads the script where it is, and the given copies of what a launch wrote.
inline OracleArguments oracle_arguments_of(const Script& script, const std::byte* returned,
                                           const std::byte* cells) {
  return {script.type->size,
          &script.type->value_bits,
          script.oracle != Oracle::multiset,
          returned,
          cells,
          script.expectations.data(),
          script.members.data(),
          script.allowed.data(),
          script.cells.data(),
          static_cast<int>(script.expectations.size()),
          script.oracle == Oracle::balance ? static_cast<int>(script.cells.size()) : 0};
}

}  // namespace atomicheck::detail
