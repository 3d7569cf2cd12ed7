// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The memory that the checker gives to kernels: stacks, reduction values and scratch. It is one
// block, so one comparison tells an access to it.

#include <cstddef>

#include "race/memory/record.hpp"

namespace atomicheck::race {

class Arena {
 public:
  static constexpr std::size_t first_stack_size = 64 << 20;
  static constexpr std::size_t stack_size = 2 << 20;
  static constexpr std::size_t stacks_size = first_stack_size + 1024 * stack_size;
  static constexpr std::size_t values_size = std::size_t{2} << 30;
  static constexpr std::size_t scratch_size = std::size_t{16} << 30;  // of each level
  static constexpr std::size_t size = stacks_size + values_size + 2 * scratch_size;

  // These make the memory usable, and throw if there is not that much.
  Address stack_of(int rank);  // its lowest address
  Address values(std::size_t bytes);
  Address scratch(int level, std::size_t bytes);

  Address start() const { return start_; }
  bool holds(Address address) const { return address - start_ < size; }
  bool is_value(Address address) const { return address - values_start() < values_size; }
  bool is_scratch(Address address) const { return address - scratch_start(0) < 2 * scratch_size; }
  int level_of(Address address) const { return address < scratch_start(1) ? 0 : 1; }
  Address values_start() const { return start_ + stacks_size; }
  Address scratch_start(int level) const {
    return values_start() + values_size + level * scratch_size;
  }

 private:
  void reserve();

  Address start_ = 0;
  std::size_t usable_values_ = 0;
  std::size_t usable_scratch_[2] = {};
};

inline Arena arena;

}  // namespace atomicheck::race
