// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/bench/timer.hpp"

#include <algorithm>

namespace atomicheck::detail::bench {
namespace {

constexpr std::int64_t least_items = 64;
constexpr std::int64_t quick_items = 256;
constexpr std::int64_t most_launches = 32;

Seconds time_of(const Work& work) {
  work.reset();
  const auto start = Clock::now();
  work.launch();
  return Clock::now() - start;
}

}  // namespace

// A launch cannot be interrupted, and contention can make it quadratic, so it grows by steps.
std::int64_t Timer::calibrate() const {
  if (budget_ == Seconds::zero()) return std::min(quick_items, row_.most_items);
  if (!row_.scales) return row_.most_items;
  const Seconds budget = std::max(budget_, row_.least_budget);
  std::int64_t items = least_items;
  while (items < row_.most_items) {
    const Work work = row_.prepare(items);
    // The first launch loads the kernel, and any launch may be disturbed.
    Seconds time = time_of(work);
    for (int retry = 0; retry < 2 && time * 2 > budget; ++retry)
      time = std::min(time, time_of(work));
    if (time * 2 > budget) break;
    items *= time * 32 < budget ? 4 : 2;
  }
  return std::min(items, row_.most_items);
}

Repetition Timer::repeat() {
  if (!items_) items_ = calibrate();
  const Work work = row_.prepare(*items_);
  Repetition repetition{{}, 0, *items_};
  if (budget_ > Seconds::zero()) time_of(work);  // touches the pages and warms the caches
  const double barrier_before = row_.barrier_seconds();
  // Resetting may take far longer than the launch.
  const auto give_up = Clock::now() + 2 * budget_;
  do {
    repetition.time += time_of(work);
    repetition.items += *items_;
  } while (repetition.time < budget_ && Clock::now() < give_up);
  repetition.barrier_seconds = (barrier_before + row_.barrier_seconds()) / 2;
  // A disturbance while it was sized must not leave the row tiny for good.
  if (repetition.items > *items_ * most_launches && *items_ < row_.most_items) items_.reset();
  repetition.right = work.is_right();
  return repetition;
}

}  // namespace atomicheck::detail::bench
