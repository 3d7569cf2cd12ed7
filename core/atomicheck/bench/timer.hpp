// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>

#include "atomicheck/bench/row.hpp"
#include "atomicheck/engine/check.hpp"

namespace atomicheck::detail::bench {

struct Repetition {
  Seconds time{};
  std::int64_t items = 0;  // of all its launches
  std::int64_t items_per_launch = 0;
  double barrier_seconds = 0;  // the mean of just before and just after
  bool disturbed = false;      // a thread waited for its core in each of its launches
  bool right = false;

  // In items a second, or in bytes where an item has so many.
  double rate(int item_bytes) const {
    return static_cast<double>(items) * std::max(item_bytes, 1) / time.count();
  }
};

// Times one row, at a size that it finds before its first repetition.
class Timer {
 public:
  // With no budget, a repetition is one launch of a few items: enough to verify.
  Timer(const Row& row, Seconds budget) : row_(row), budget_(budget) {}

  Repetition repeat();
  // One half of a pair, with so many items in each launch. On a device, only its fastest launch.
  Repetition take_turn(std::int64_t items) const;

 private:
  Repetition repeat(std::int64_t items) const;
  std::int64_t calibrate() const;

  const Row& row_;
  Seconds budget_;
  std::optional<std::int64_t> items_;
};

}  // namespace atomicheck::detail::bench
