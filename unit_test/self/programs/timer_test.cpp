// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/bench/timer.hpp"

#include <gtest/gtest.h>

#include <thread>

namespace atomicheck::detail::bench {
namespace {

// The thread sleeps, as for a device that another process has, so it does not wait for a core.
Row row_of_a_device(const std::function<void()>& launch) {
  Row row{RowName("cost"), {}, true, 256};
  row.empty_launch = launch;
  row.prepare = [=](std::int64_t /*items*/) { return Work{[] {}, launch, [] { return true; }}; };
  return row;
}

TEST(Bench, DoesNotKeepALaunchTinyBecauseAllHadToWait) {
  const Row row = row_of_a_device([] { std::this_thread::sleep_for(Seconds(0.06)); });
  EXPECT_EQ(Timer(row, Seconds(0.1)).repeat().items_per_launch, 256);
}

TEST(Bench, LeavesWaitsForADeviceOutOfATurn) {
  int launches = 0;
  const Seconds wait(0.2);
  const Row row = row_of_a_device([&] {
    if (++launches != 2) std::this_thread::sleep_for(wait);
  });
  const Repetition turn = Timer(row, Seconds(0.05)).take_turn(64);
  EXPECT_LT(turn.time, wait);
  EXPECT_EQ(turn.items, 64);
  EXPECT_TRUE(turn.right);
}

}  // namespace
}  // namespace atomicheck::detail::bench
