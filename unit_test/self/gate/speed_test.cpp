// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Benchmark rows against those of a baseline.

#include "atomicheck/model/random.hpp"
#include "atomicheck/results/statistics.hpp"
#include "unit_test/self/gate/gate_files.hpp"

namespace atomicheck::testing {
namespace {

TEST(GateSpeed, JudgesSpeedAgainstThePeerOnTheSameHardware) {
  const Json before = benchmarks({{"peer", 10}, {"a", 8}, {"b", 4}});
  const Json slower = benchmarks({{"peer", 10}, {"a", 4}, {"b", 4}});
  expect_gate({{before}, {before}}, 0, "0 faster, 3 same, 0 slower, 0 unclear");
  expect_gate({{slower}, {before}}, 1, "a: from 8.32/s to 4.16/s, 0.50× the baseline");
  expect_gate({{before}, {slower}}, 0, "1 faster, 2 same");
  expect_gate({{slower}, {before}, "least_slowdown = 3"}, 0, "3 same");
  expect_gate({{benchmarks({{"peer", 5}, {"a", 4}, {"b", 2}})}, {before}}, 0,
              "0 same, 0 slower, 0 unclear, 3 changed with their peers");
  expect_gate({{benchmarks({{"peer", 20}, {"a", 8}, {"b", 4}})}, {before}}, 0,
              "0 slower, 2 unclear");
  expect_gate({{benchmarks({{"peer", 10}, {"a", 8}})}, {before}}, 1,
              "b: measured in the baseline, and now missing");
}

TEST(GateSpeed, ComparesSpeedsOnlyWhereTheThreadsWereAsFarApart) {
  // The row runs at `near_rate` in its first `near` repetitions, and at a third of that in the
  // rest.
  const auto moved = [](int near, double near_rate) {
    Json file = benchmarks({{"a", near_rate}, {"peer", 10}});
    for (int i = 0; i < 11; ++i) {
      Json& repetition = file["benchmarks"][i];
      repetition["seconds_per_meeting"] = i < near ? 70e-9 : 270e-9;
      if (i >= near)
        repetition["items_per_second"] = repetition["items_per_second"].get<double>() / 3;
    }
    return file;
  };
  expect_gate({{moved(0, 9)}, {moved(11, 9)}}, 0, "1 same, 0 slower, 1 unclear");
  expect_gate({{moved(3, 9)}, {moved(8, 9)}}, 0, "2 same");
  expect_gate({{moved(8, 4.5)}, {moved(3, 9)}}, 1, "BLOCKS: slower");
}

TEST(GateSpeed, ComparesALoopForAnExtremeOnlyAtOneSizeOfLaunch) {
  const auto sized = [](const std::string& type, double rate, int items) {
    Json file =
        benchmarks({{"cost/type:" + type + "/cell:shared/replaces:yes", rate}, {"peer", 10}});
    for (Json& repetition : file["benchmarks"]) repetition["items_per_launch"] = items;
    return file;
  };
  for (const char* type : {"float", "double", "long_long"}) {
    expect_gate({{sized(type, 2, 64)}, {sized(type, 8, 512)}}, 0, "0 slower, 1 unclear");
    expect_gate({{sized(type, 2, 512)}, {sized(type, 8, 512)}}, 1, "BLOCKS: slower");
  }
  expect_gate({{sized("int", 2, 64)}, {sized("int", 8, 512)}}, 1, "BLOCKS: slower");
}

TEST(GateSpeed, ARowThatWasOnlyDisturbedIsNotSlower) {
  const Json before = benchmarks({{"a", 10}, {"peer", 10}});
  Json disturbed = benchmarks({{"a", 5}, {"peer", 10}});
  for (int i = 0; i < 3; ++i) disturbed["benchmarks"][i]["items_per_second"] = 9.4;
  expect_gate({{disturbed}, {before}}, 0, "0 slower");
}

TEST(GateSpeed, APeerThatFellWithItsRowIsAFindingAndTheFiguresArePlain) {
  std::map<std::string, double> rates{
      {"peer", 9e9}, {"a", 3e9}, {"bandwidth/space:/kind:copy", 1e12}};
  const Json before = benchmarks(rates);
  rates["peer"] /= 3;
  rates["a"] /= 3;
  const Finished finished = GateCall{{benchmarks(rates)}, {before}}.run_in();
  expect(finished, 1, "BLOCKS: slower (1)\n  peer: from 9.36 G/s to 3.12 G/s, 0.33× the baseline");
  expect(finished, 1,
         "slower with its peer (1)\n  a: from 3.12 G/s to 1.04 G/s, 0.33× the baseline; its peer "
         "peer is at 0.33×");
  expect(finished, 1, "slower peer (1)\n  peer: ");
  expect(finished, 1, "1 slower row excused by a peer");
  EXPECT_THAT(finished.output, Not(HasSubstr("1.00×")));
}

TEST(GateSpeed, AMachineThatIsTenTimesSlowerBlocks) {
  const auto machine = [](double speed) {
    return benchmarks({{"peer/space:cuda", 10 * speed},
                       {"a/space:cuda", 8 * speed},
                       {"b/space:cuda", 4 * speed}});
  };
  expect_gate({{machine(0.1)}, {machine(1)}}, 1,
              "machine/space:cuda: the median of its 3 rows is 0.10× the baseline");
  expect_gate({{machine(0.1)}, {machine(1)}}, 1, "BLOCKS: slower (3)");
  expect_gate({{machine(0.1)}, {machine(1)}, "machine_slowdown = 20"}, 0, "3 slower rows excused");
}

TEST(GateSpeed, AFastBuildDoesNotHideASlowOne) {
  detail::Environment newer = some_environment();
  newer.kokkos_version = "5.2.2";
  const Json before = benchmarks({{"peer", 10}, {"a", 8}});
  expect_gate({{before, benchmarks({{"peer", 10}, {"a", 2}}, newer)}, {before}}, 1,
              "0.25× the baseline");
}

TEST(GateSpeed, TheRankTestIsExactAndKeepsItsLevel) {
  using detail::p_value;
  EXPECT_DOUBLE_EQ(p_value({{{1, 2, 3}, {4, 5, 6}}}), 1.0 / 20);
  EXPECT_DOUBLE_EQ(p_value({{{1, 2, 5}, {3, 4, 6}}}), 4.0 / 20);
  EXPECT_DOUBLE_EQ(p_value({{{1, 1}, {1, 1}}}), 1);
  // No win or one, among the 2 and 6 arrangements of two strata.
  EXPECT_DOUBLE_EQ(p_value({{{1}, {2}}, {{10, 30}, {20, 40}}}), 3.0 / 12);
  EXPECT_THAT(detail::holm_significant({0.04, 0.01, 0.03}, 0.05),
              ::testing::ElementsAre(false, true, false));
  detail::Random random(1);
  for (const int size : {11, 40}) {
    int alarms = 0;
    for (int trial = 0; trial < 2000; ++trial) {
      std::array samples{std::vector<double>(size), std::vector<double>(size)};
      for (auto& sample : samples)
        std::generate(sample.begin(), sample.end(), [&] { return random.below(1 << 30); });
      alarms += p_value({{samples[0], samples[1]}}) <= 0.05 ? 1 : 0;
    }
    EXPECT_NEAR(alarms, 95, 35) << size;
  }
}

}  // namespace
}  // namespace atomicheck::testing
