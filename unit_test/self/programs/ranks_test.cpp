// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Two real ranks under mpirun.

#include <set>

#include "unit_test/self/programs/atomicheck_program.hpp"

namespace atomicheck::testing {
namespace {

// Runs the shell command on each rank, with $r as the rank and the given words as $0, $1 and so on.
// It ends well whatever the rank did, or mpirun would stop the other.
Finished on_two_ranks(const std::string& command, const std::vector<std::string>& words) {
  std::vector<std::string> mpirun{
      "mpirun", "-n", "2",
      "sh",     "-c", "r=${OMPI_COMM_WORLD_RANK:-$PMI_RANK}; " + command + "; true"};
  mpirun.insert(mpirun.end(), words.begin(), words.end());
  return run(mpirun);
}

Finished gate(const Folder& folder) {
  return run(
      {program("atomicheck-gate"), "--allow-partial", folder / "r-0.json", folder / "r-1.json"});
}

TEST(Ranks, AFaultOnOneRankIsPinnedToIt) {
  const Folder folder;
  const Finished ranks = on_two_ranks(
      R"([ $r = 0 ] || export ATOMICHECK_PLANT=exchange_swaps_halves; "$0" --filter values/none --json "$1")",
      {program("atomicheck-planted"), folder / "r-%r.json"});
  EXPECT_THAT(ranks.output, ContainsRegex("rank 0: [^\n]*: PARTIAL PASS: "));
  EXPECT_THAT(ranks.output,
              ContainsRegex("rank 1: FAIL [a-z]+/values/none/exchange/complex_double\n"));
  EXPECT_EQ(folder.json("r-1.json")["environment"]["rank"], 1);
  EXPECT_EQ(folder.json("r-1.json")["environment"]["ranks"], 2);

  const Finished verdict = gate(folder);
  EXPECT_EQ(verdict.code, 1);
  EXPECT_THAT(verdict.output, ContainsRegex("odd node \\(1\\)\n  rank 1 on "));
  EXPECT_THAT(verdict.output, HasSubstr("in rank 1 on "));
  EXPECT_THAT(verdict.output, Not(HasSubstr("rank 0")));
}

TEST(Ranks, AKilledRankBlocksTheGate) {
  const Folder folder;
  on_two_ranks(R"(if [ $r = 0 ]; then "$0" --filter values/none --json "$1/r-%r.json"; else
                    "$0" --filter loop_spins_on_nan --timeout 600 --json "$1/r-%r.json" & until [ -e "$1/r-1.json" ]; do sleep 0.1; done
                    kill -KILL $!; fi)",
               {program("atomicheck-planted"), folder / ""});
  const Finished killed = gate(folder);
  EXPECT_EQ(killed.code, 1);
  EXPECT_THAT(killed.output, ContainsRegex("incomplete run \\(1\\)\n  rank 1 on "));

  const Finished absent = run({program("atomicheck-gate"), folder / "r-0.json"});
  EXPECT_EQ(absent.code, 1);
  EXPECT_THAT(absent.output, HasSubstr("1 of 2 ranks left no results: 1"));
}

TEST(Ranks, ShardsDivideTheChecks) {
  const Folder folder;
  on_two_ranks(R"("$0" --shard --filter 'values/kokkos/fetch_(add|sub|mul)/int$' --json "$1")",
               {program("atomicheck"), folder / "r-%r.json"});
  std::set<std::string> ids;
  for (const char* file : {"r-0.json", "r-1.json"}) {
    const nlohmann::json checks = folder.json(file)["checks"];
    EXPECT_FALSE(checks.empty());
    for (const auto& check : checks) EXPECT_TRUE(ids.insert(check["id"]).second);
  }
  EXPECT_EQ(ids.size() % 3, 0U);
  const Finished verdict = gate(folder);
  EXPECT_EQ(verdict.code, 0);
  EXPECT_THAT(verdict.output, Not(HasSubstr("odd node")));
}

TEST(Ranks, OneFileForSeveralRanksIsRefused) {
  const Folder folder;
  const Finished ranks =
      run({"mpirun", "-n", "2", program("atomicheck"), "--json", folder / "r.json"});
  EXPECT_EQ(ranks.code, 2);
  EXPECT_THAT(ranks.output, HasSubstr("2 ranks would write one file"));
  EXPECT_EQ(folder.read("r.json"), "");
}

}  // namespace
}  // namespace atomicheck::testing
