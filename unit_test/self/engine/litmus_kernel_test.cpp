// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The litmus kernel must report what its threads saw. Here they see the same in every instance, so
// the test needs neither weak hardware nor a race.

#include <gtest/gtest.h>

#include "atomicheck/engine/kernel/atomic_litmus_test.hpp"
#include "atomicheck/subject/synchronisation.hpp"

namespace atomicheck::detail {
namespace {

// Every ordered load is served from before the test began.
struct StaleLoads : Synchronisation {
  template <Order order>
  KOKKOS_FUNCTION Word load(Word* /*cell*/) const {
    return 0;
  }
};

TEST(LitmusKernel, CountsEveryForbiddenInstance) {
  Catalog checks;
  add_litmus_checks(checks, make_litmus_target<DefaultExecution, StaleLoads>());
  std::erase_if(checks, [](const Check& check) {
    return check.spec.call != "store_buffering" || !check.spec.variant.starts_with("seq_cst");
  });
  ASSERT_EQ(checks.size(), 2U);
  if (space_of<DefaultExecution>().usable_threads() < 2) GTEST_SKIP() << "needs two threads";
  for (const Check& check : checks) {
    const Result result = check.perform(smoke_effort, 1);
    EXPECT_EQ(result.symptom, "forbidden-outcome") << check.spec.id();
    EXPECT_GT(result.evidence.at("instances"), 0U);
    EXPECT_EQ(result.histograms.at("test"),
              (Histogram{{"y=0 x=0 (weak)", result.evidence.at("instances")}}));
  }
}

}  // namespace
}  // namespace atomicheck::detail
