// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// A run comes back to its inconclusive checks. These checks need no Kokkos.

#include <gtest/gtest.h>

#include "atomicheck/runner/run_program.hpp"

namespace atomicheck::detail {
namespace {

// Of a run in which one check is inconclusive so often, and then has the outcome.
int code_after(int inconclusive_tries, Outcome outcome, bool strict = false) {
  int tries = 0;
  const auto flaky = [&](const Effort& effort, Random& /*random*/) {
    EXPECT_EQ(effort.is_retry, tries > 0);
    return Result(tries++ < inconclusive_tries ? Outcome::inconclusive : outcome);
  };
  const auto steady = [](const Effort& /*effort*/, Random& /*random*/) {
    return Result(Outcome::pass);
  };
  Options options;
  options.in_process = true;
  options.strict = strict;
  options.runtime.describe = [] {
    Environment environment;
    environment.kokkos_version = "5.0.0";
    return environment;
  };
  // NOLINTNEXTLINE(performance-unnecessary-value-param): the pointer's type asks for a copy
  options.runtime.start = [](auto /*flags*/, Environment& /*environment*/) {};
  options.runtime.stop = [] {};
  return run_in_order(options,
                      {{{"hip", "contention", "kokkos", "add", "int", "", {}}, flaky, true},
                       {{"hip", "contention", "kokkos", "sub", "int", "", {}}, steady, true}});
}

TEST(Retry, ALaterTryDecidesAndThereAreOnlyThree) {
  EXPECT_EQ(code_after(3, Outcome::pass), exit_pass);
  EXPECT_EQ(code_after(1, Outcome::pass, true), exit_pass);
  EXPECT_EQ(code_after(1, Outcome::fail), exit_fail);
  EXPECT_EQ(code_after(4, Outcome::pass), exit_nothing_ran);
  EXPECT_EQ(code_after(4, Outcome::pass, true), exit_fail);
}

}  // namespace
}  // namespace atomicheck::detail
