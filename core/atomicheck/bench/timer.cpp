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
// In budgets. Among so many launches, one rarely fails to have a shared device to itself.
constexpr int turn_on_device = 8;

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

Seconds wait_for_device(const Row& row) {
  if (!row.empty_launch) return {};
  const auto start = Clock::now();
  row.empty_launch();
  return Clock::now() - start;
}

}  // namespace

// A launch cannot be interrupted, and contention can make it quadratic, so it grows by steps.
std::int64_t Timer::calibrate() const {
  if (budget_ == Seconds::zero()) return std::min(quick_items, row_.most_items);
  if (!row_.scales) return row_.most_items;
  const Seconds budget = std::max(budget_, row_.least_budget);
  const RunTogether together(row_.thread_ids(), most_slowdown);
  std::int64_t items = least_items;
  // A tiny launch would show no slowdown, so waiting for a shared device must not pass for work.
  Seconds longest_wait{};
  wait_for_device(row_);  // loads its kernel
  while (items < row_.most_items) {
    const Work work = row_.prepare(items);
    // The first launch loads the kernel, and any launch may be disturbed.
    Seconds time = Seconds::max();
    const auto start = Clock::now();
    for (int tries = 0; tries < 3 && time - longest_wait > budget / 2;) {
      const Launch launch = time_launch(work);
      time = std::min(time, launch.time);
      longest_wait = std::max(longest_wait, wait_for_device(row_));
      tries += !launch.disturbed || Clock::now() > start + wait_for_cores ? 1 : 0;
    }
    if (time - longest_wait > budget / 2) break;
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

// Nothing tells that a launch had to wait for a device, but waiting never makes one faster.
Repetition Timer::take_turn(std::int64_t items) const {
  if (!row_.empty_launch) return repeat(items);
  const Work work = row_.prepare(items);
  Seconds fastest = time_launch(work).time;
  const auto end = Clock::now() + turn_on_device * budget_;
  do {
    fastest = std::min(fastest, time_launch(work).time);
  } while (Clock::now() < end);
  return {.time = fastest, .items = items, .items_per_launch = items, .right = work.is_right()};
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
