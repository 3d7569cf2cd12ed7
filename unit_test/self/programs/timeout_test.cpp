// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// A slow check is told from one that hangs. These checks only sleep, and need no Kokkos.

#include <gtest/gtest.h>

#include <thread>

#include "atomicheck/runner/supervisor.hpp"

namespace atomicheck::detail {
namespace {

// Of a check that takes twice its timeout, on a device with the given slowdown.
template <int slowdown>
Result slow_check(bool reports_progress, bool is_timeout_given) {
  const auto run = [&](const Effort& effort, Random& /*random*/) {
    for (int round = 0; round < 40; ++round) {
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
      if (reports_progress) effort.report_progress();
    }
    return Result(Outcome::pass);
  };
  const Catalog catalog{{{"hip", "contention", "kokkos", "add", "int", "", {}}, run}};
  Options options;
  options.timeout = 1;
  options.is_timeout_given = is_timeout_given;
  // NOLINTNEXTLINE(performance-unnecessary-value-param): the pointer's type asks for a copy
  options.runtime.start = [](auto /*flags*/, Environment& /*environment*/) {};
  options.runtime.stop = [] {};
  options.runtime.measure_slowdown = [] { return double{slowdown}; };
  Environment environment;
  return Supervisor(catalog, options, environment).run({}).value_or(Result(Outcome::skipped));
}

TEST(Timeout, ItStartsAfreshWhenACheckMakesProgress) {
  EXPECT_EQ(slow_check<1>(true, true).outcome, Outcome::pass);
  EXPECT_EQ(slow_check<1>(false, false).message, "hung: no progress for 1 s");
}

TEST(Timeout, OnlyTheDefaultGrowsOnASlowDevice) {
  EXPECT_EQ(slow_check<100>(false, false).outcome, Outcome::pass);
  EXPECT_EQ(slow_check<100>(false, true).symptom, "hang");
}

}  // namespace
}  // namespace atomicheck::detail
