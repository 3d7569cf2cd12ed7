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
              "0 same, 0 slower, 3 unclear");
  expect_gate({{benchmarks({{"peer", 20}, {"a", 8}, {"b", 4}})}, {before}}, 0, "2 same, 0 slower");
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

TEST(GateSpeed, ALoopForAnExtremeHadNoFixedSizeInTheFirstVersion) {
  const auto timed = [](const std::string& type, double rate, const char* version) {
    detail::Environment environment = some_environment();
    environment.atomicheck_version = version;
    return benchmarks(
        {{"cost/space:cuda/type:" + type + "/cell:shared/replaces:yes", rate}, {"peer", 10}},
        environment);
  };
  for (const char* type : {"float", "double", "long_long"}) {
    expect_gate({{timed(type, 2, "0.2.0")}, {timed(type, 8, "0.1.0")}}, 0, "0 slower, 1 unclear");
    expect_gate({{timed(type, 2, "0.2.0")}, {timed(type, 8, "0.2.0")}}, 1, "BLOCKS: slower");
  }
  expect_gate({{timed("int", 2, "0.2.0")}, {timed("int", 8, "0.1.0")}}, 1, "BLOCKS: slower");
}

TEST(GateSpeed, ARowWhoseThreadsMostlyWaitedForTheirCoresIsUnclear) {
  const auto slower = [](int disturbed) {
    Json file = benchmarks({{"a", 2}, {"peer", 10}});
    for (int i = 0; i < disturbed; ++i) file["benchmarks"][i]["disturbed"] = 1;
    return file;
  };
  const Json before = benchmarks({{"a", 8}, {"peer", 10}});
  expect_gate({{slower(6)}, {before}}, 0, "its threads waited for their cores");
  expect_gate({{slower(5)}, {before}}, 1, "BLOCKS: slower (1)");
}

TEST(GateSpeed, ARowThatWasOnlyDisturbedIsNotSlower) {
  const Json before = benchmarks({{"a", 10}, {"peer", 10}});
  Json disturbed = benchmarks({{"a", 5}, {"peer", 10}});
  for (int i = 0; i < 3; ++i) disturbed["benchmarks"][i]["items_per_second"] = 9.4;
  expect_gate({{disturbed}, {before}}, 0, "0 slower");
}

TEST(GateSpeed, APeerThatFellWithItsRowBlocksNothingAndTheFiguresArePlain) {
  std::map<std::string, double> rates{
      {"peer", 9e9}, {"a", 3e9}, {"bandwidth/space:/kind:copy", 1e12}};
  const Json before = benchmarks(rates);
  rates["peer"] /= 3;
  rates["a"] /= 3;
  const Finished finished = GateCall{{benchmarks(rates)}, {before}}.run_in();
  expect(finished, 0,
         "peer: from 9.36 G/s to 3.12 G/s, 0.33× the baseline; it times nothing of Kokkos's");
  expect(finished, 0,
         "a: from 3.12 G/s to 1.04 G/s, 0.33× the baseline; its peer peer changed too, which can "
         "explain 0.33×");
  expect(finished, 0, "2 rows of unclear speed");
  EXPECT_THAT(finished.output, Not(HasSubstr("1.00×")));
  rates["a"] /= 2;
  expect_gate({{benchmarks(rates)}, {before}}, 1, "BLOCKS: slower (1)\n  a: ");
}

TEST(GateSpeed, TheHostsBandwidthNeitherBlocksNorExcusesAGpu) {
  const auto timed = [](double bandwidth, double add) {
    return benchmarks(
        {{"bandwidth/space:openmp/kind:copy", bandwidth}, {"cost/space:cuda", add}, {"peer", 10}});
  };
  expect_gate({{timed(1, 8)}, {timed(10, 8)}}, 0, "0 slower");
  expect_gate({{timed(1, 4)}, {timed(10, 8)}}, 1, "BLOCKS: slower (1)\n  cost/space:cuda");
}

TEST(GateSpeed, ASlowerMachineBlocksOnlyIfThePolicySaysSo) {
  const auto machine = [](double speed) {
    return benchmarks({{"cost/space:cuda/subject:native", 10 * speed},
                       {"a/space:cuda", 8 * speed},
                       {"b/space:cuda", 4 * speed}});
  };
  expect_gate({{machine(0.1)}, {machine(1)}}, 0, "3 rows of unclear speed");
  expect_gate({{machine(0.1)}, {machine(1)}, "machine_slowdown = 2.5"}, 1,
              "machine/space:cuda: the median of its 3 rows is 0.10× the baseline");
  expect_gate({{machine(0.1)}, {machine(1)}, "machine_slowdown = 20"}, 0, "0 slower");
}

// One row, timed in turns with a baseline. Each round has three pairs with that ratio, on a machine
// whose speed changes tenfold between them.
Json paired(const std::string& row, const std::vector<double>& ratios) {
  Json file = benchmarks({});
  file["context"]["atomicheck_baseline_environment"] = Json(some_environment()).dump();
  file["context"]["atomicheck_lost_rows"] = "[]";
  for (std::size_t round = 0; round < ratios.size(); ++round) {
    for (const double speed : {1, 10, 100}) {
      file["benchmarks"].push_back({{"run_name", row},
                                    {"run_type", "iteration"},
                                    {"items_per_second", speed * ratios[round]},
                                    {"round", round},
                                    {"baseline_per_second", speed}});
    }
  }
  return file;
}

TEST(GateSpeed, APairedRowBlocksOnlyIfItStaysSlowerWhenItIsTimedAgain) {
  const std::string row = "cost/space:openmp";
  expect_gate({{paired(row, std::vector(7, 0.7))}}, 1, "0.70× the baseline");
  expect_gate({{paired(row, {0.7, 0.7, 1, 0.7, 0.7, 0.9, 0.7})}}, 1, "BLOCKS: slower (1)");
  expect_gate({{paired(row, {0.7, 0.7, 1, 0.7, 0.7, 0.7, 1})}}, 0, "0 slower, 1 unclear");
  expect_gate({{paired(row, std::vector(6, 0.1))}}, 0, "0 slower, 1 unclear");
  expect_gate({{paired(row, {1})}}, 0, "timed in turns with Kokkos");
  expect_gate({{paired(row, {2})}}, 0, "1 faster");
  expect_gate({{paired(row + "/subject:native", std::vector(7, 0.7))}}, 0, "nothing of Kokkos's");
}

TEST(GateSpeed, APairedRowHasTheThresholdOfItsSpaceOrOfThePolicy) {
  const std::vector ratios(7, 1 / 1.15);
  expect_gate({{paired("cost/space:openmp", ratios)}}, 0, "1 same");
  expect_gate({{paired("cost/space:cuda", ratios)}}, 1, "BLOCKS: slower (1)");
  expect_gate({{paired("cost/space:openmp", ratios)}, {}, "least_paired_slowdown = 1.1"}, 1,
              "BLOCKS: slower (1)");
}

TEST(GateSpeed, APairedRunMustHaveTheRowsOfTheOtherBuild) {
  const Json file = paired("a", {1});
  expect_gate({{with(file, "/context/atomicheck_lost_rows", R"(["b"])")}}, 1, "b: only the build");
  expect_gate({{with(file, "/benchmarks", benchmarks({{"a", 1}})["benchmarks"])}}, 1,
              "timed none of its rows");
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
