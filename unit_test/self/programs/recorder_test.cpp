// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/bench/recorder.hpp"

#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

namespace atomicheck::detail::bench {
namespace {

// As seconds_per_meeting is in every row of a GPU.
void count_nothing(benchmark::State& state) {
  for ([[maybe_unused]] const auto iteration : state) state.counters["always_zero"] = 0;
}
BENCHMARK(count_nothing)->Iterations(1)->Repetitions(3);

TEST(Bench, ACounterThatIsAlwaysZeroLeavesValidJson) {
  std::string name = "test";
  char* argument = name.data();
  int count = 1;
  benchmark::Initialize(&count, &argument);
  Recorder recorder;
  benchmark::RunSpecifiedBenchmarks(&recorder, "count_nothing");
  const nlohmann::json last = nlohmann::json::parse(recorder.text("json"))["benchmarks"].back();
  EXPECT_EQ(last.at("aggregate_name"), "cv");
  EXPECT_EQ(last.at("always_zero"), 0);
}

}  // namespace
}  // namespace atomicheck::detail::bench
