// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The files of several ranks.

#include "unit_test/self/gate/gate_files.hpp"

namespace atomicheck::testing {
namespace {

Json file_of_rank(int rank, const std::vector<Json>& checks = {passing}) {
  detail::Environment environment = some_environment();
  environment.rank = rank;
  environment.ranks = 3;
  environment.started = "2026-05-01T23:59:5" + std::to_string(rank) + "Z";
  return results(checks, environment);
}

TEST(GateJobs, NamesOddAndSlowNodesAndMissingRanks) {
  GateCall call{};
  detail::Environment environment = some_environment();
  environment.ranks = 4;
  for (environment.rank = 0; environment.rank < 4; ++environment.rank) {
    call.current.push_back(
        results({passing, check(other, environment.rank == 2 ? "skipped" : "pass")}, environment));
    call.current.push_back(
        benchmarks({{"stream/space:cuda", environment.rank == 1 ? 6 : 10}}, environment));
  }
  expect_gate(call, 0, "odd node (1)\n  rank 2 on node");
  expect_gate(call, 0, "slow node (1)\n  rank 1 on node");
  call.current.front() = call.current[2];  // a rank twice does not make up for another
  expect_gate(call, 1, "missing rank");
}

TEST(GateJobs, ARankOfAnotherJobIsNamed) {
  struct Change {
    const char* key;
    Json value;
    const char* cause;
  };
  expect_gate(
      {{file_of_rank(0), with(file_of_rank(1), "/environment/started", "2026-05-02T00:03:00Z"),
        file_of_rank(2)}},
      0, "RELEASE");
  for (const auto& [key, value, cause] : std::vector<Change>{
           {"/environment/started", "2025-05-01T23:59:50Z", "it started at 2025-05-01"},
           {"/environment/atomicheck_version", "0.0.1",
            "it differs in atomicheck version: '0.0.1'"},
           {"/environment/kokkos_version", "4.1.0", "it differs in Kokkos: '4.1.0"},
           {"/environment/job", "77.0", "it differs in job id: '77.0'"},
           {"/environment/ranks", 2, "it differs in number of ranks"},
           {"/filter", "min", "it differs in filter: 'min'"},
           {"/strict", true, "it differs in options"}}) {
    const Finished finished =
        GateCall{{file_of_rank(0), with(file_of_rank(1), key, value), file_of_rank(2)}}.run_in();
    expect(finished, 1, "rank of another job (1)\n  rank 1 on node");
    expect(finished, 1, std::string("1.json): ") + cause);
  }
}

TEST(GateJobs, TwoWholeJobsMayBeGivenTogether) {
  GateCall call{};
  for (const char* job : {"7.0", "8.0"}) {
    for (int rank = 0; rank < 3; ++rank)
      call.current.push_back(with(file_of_rank(rank), "/environment/job", job));
  }
  expect_gate(call, 0, "RELEASE");
  call.current.pop_back();
  expect_gate(call, 1, "1 of 3 ranks left no results: 2");
}

TEST(GateJobs, AJobOfUnknownSizeBlocks) {
  const auto of_rank = [](int rank) {
    return with(with(file_of_rank(rank), "/environment/ranks", rank + 1),
                "/environment/ranks_known", false);
  };
  expect_gate({{of_rank(0), of_rank(1)}}, 1, "job/size: the launcher gave no number of ranks");
  expect_gate({{of_rank(0), of_rank(2)}}, 1, "left no results: 1");
}

TEST(GateJobs, AllShardsTogetherAreTheWholeSuite) {
  GateCall call{{}, {}, "require_spaces = 'openmp'\nrequire_tier = 'release'"};
  for (int rank = 0; rank < 3; ++rank) {
    const Json file = file_of_rank(rank, {check(other + '/' + std::to_string(rank), "pass")});
    call.current.push_back(with(with(file, "/shard", true), "/suite_checks", 3));
  }
  expect_gate(call, 0,
              "RELEASE: nothing blocks; 3 files, 3 checks, 0 benchmark rows; no baseline\n");
  call.current.pop_back();
  expect_gate(call, 1, "required (2)");
  expect_gate(call, 1, "partial: 2 of 3 checks");
}

TEST(GateJobs, RanksThatSharedAGpuAreNamed) {
  const auto on = [](int rank, const char* host) {
    return with(with(file_of_rank(rank), "/environment/device", "0000:3b:00.0"),
                "/environment/host", host);
  };
  expect_gate({{on(0, "a"), on(1, "b"), on(2, "a")}}, 0,
              "shared GPU (1)\n  0000:3b:00.0 on a: ranks 0, 2 ran");
  EXPECT_THAT((GateCall{{on(0, "a"), on(1, "b"), on(2, "c")}}.run_in().output),
              Not(HasSubstr("GPU")));
}

}  // namespace
}  // namespace atomicheck::testing
