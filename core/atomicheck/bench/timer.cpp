// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/bench/timer.hpp"

#include <algorithm>

namespace atomicheck::detail::bench {
namespace {

constexpr std::int64_t least_items = 64;
constexpr std::int64_t quick_items = 256;
constexpr std::int64_t most_launches = 32;

// A few of the scheduler's time slices.
constexpr Seconds wait_for_cores{0.03};
constexpr Seconds wait_for_device{0.5};

struct Launch {
  Seconds time;
  bool disturbed;
};

// Where a thread waits for its core, the launch stalls, or the others have the cells to themselves.
Launch time_launch(const Work& work) {
  work.reset();
  const auto start_together = time_together();
  const auto start = Clock::now();
  work.launch();
  const Seconds time = Clock::now() - start;
  return {time, time_together() - start_together < 0.9 * time};
}

}  // namespace

// A launch cannot be interrupted, and contention can make it quadratic, so it grows by steps.
std::int64_t Timer::calibrate() const {
  if (budget_ == Seconds::zero()) return std::min(quick_items, row_.most_items);
  if (!row_.scales) return row_.most_items;
  const Seconds budget = std::max(budget_, row_.least_budget);
  const RunTogether together(row_.thread_ids(), most_slowdown);
  std::int64_t items = least_items;
  for (Seconds before{}; items < row_.most_items;) {
    const Work work = row_.prepare(items);
    // The first launch loads the kernel, and any launch may be disturbed.
    Seconds time = Seconds::max();
    const auto start = Clock::now();
    // A tiny launch would show no slowdown. On a device only a leap tells that it had to wait.
    const auto has_leapt = [&] {
      return time > 6 * before && Clock::now() < start + wait_for_device;
    };
    for (int tries = 0; (tries < 3 || has_leapt()) && time > budget / 2;) {
      const Launch launch = time_launch(work);
      time = std::min(time, launch.time);
      tries += !launch.disturbed || Clock::now() > start + wait_for_cores ? 1 : 0;
    }
    if (time * 2 > budget) break;
    before = time;
    items *= time * 32 < budget ? 4 : 2;
  }
  return std::min(items, row_.most_items);
}

Repetition Timer::repeat() {
  if (!items_) items_ = calibrate();
  const Repetition repetition = repeat(*items_);
  // A disturbance while it was sized must not leave the row tiny for good.
  if (repetition.items > *items_ * most_launches && *items_ < row_.most_items) items_.reset();
  return repetition;
}

Repetition Timer::repeat(std::int64_t items) const {
  const Work work = row_.prepare(items);
  const bool is_timed = budget_ > Seconds::zero();
  const RunTogether together(row_.thread_ids(), most_slowdown);
  if (is_timed) time_launch(work);  // touches the pages and warms the caches

  const double barrier_before = row_.barrier_seconds();
  Repetition quiet{.items_per_launch = items};
  Repetition disturbed{.items_per_launch = items, .disturbed = true};
  // Resetting may take far longer than the launch.
  const auto give_up = Clock::now() + 2 * budget_;
  do {
    const Launch launch = time_launch(work);
    Repetition& sum = launch.disturbed && is_timed ? disturbed : quiet;
    sum.time += launch.time;
    sum.items += items;
  } while (quiet.time < budget_ &&
           Clock::now() < give_up + (quiet.items == 0 ? wait_for_cores : Seconds::zero()));
  Repetition repetition = quiet.items > 0 ? quiet : disturbed;
  repetition.barrier_seconds = (barrier_before + row_.barrier_seconds()) / 2;
  repetition.right = work.is_right();
  return repetition;
}

}  // namespace atomicheck::detail::bench
