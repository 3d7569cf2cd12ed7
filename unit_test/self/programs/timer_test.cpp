// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/bench/timer.hpp"

#include <gtest/gtest.h>

#include <thread>

namespace atomicheck::detail::bench {
namespace {

// As a device does while another process has it. The thread sleeps, so it does not wait for a core.
TEST(Bench, DoesNotKeepALaunchTinyBecauseAFewHadToWait) {
  int waits = 5;
  Row row{RowName("cost"), {}, true, 256};
  row.prepare = [&](std::int64_t /*items*/) {
    const auto launch = [&] {
      if (waits-- > 0) std::this_thread::sleep_for(std::chrono::milliseconds(11));
    };
    return Work{[] {}, launch, [] { return true; }};
  };
  EXPECT_EQ(Timer(row, Seconds(0.02)).repeat().items_per_launch, 256);
}

}  // namespace
}  // namespace atomicheck::detail::bench
