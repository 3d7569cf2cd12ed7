// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Ranks and machines, from the variables and files that describe them.

#include <csignal>

#include "atomicheck/results/environment.hpp"
#include "unit_test/self/programs/atomicheck_program.hpp"

namespace atomicheck::testing {
namespace {

TEST(Launchers, EachTellsTheRankAndTheJob) {
  struct Launch {
    std::string variables;
    int ranks;  // 0 if unknown
    std::string job;
  };
  const std::string step = "SLURM_STEP_NUM_TASKS=8 SLURM_JOB_ID=5 SLURM_STEP_ID=2 SLURM_PROCID=";
  for (const Launch& launch : std::vector<Launch>{
           {"OMPI_COMM_WORLD_RANK=1 OMPI_COMM_WORLD_SIZE=4 PMIX_NAMESPACE=n", 4, "n"},
           {"PMI_RANK=1 PMI_SIZE=4", 4, ""},
           {step + "1", 8, "5.2"},
           {"FLUX_TASK_RANK=1 FLUX_JOB_SIZE=4 FLUX_JOB_ID=f " + step + "0", 4, "f"},
           {"PALS_RANKID=1 PALS_APID=a", 0, "a"},
           {"PALS_RANKID=1 ATOMICHECK_RANKS=6", 6, ""},
           {"PMIX_RANK=1 PMIX_NAMESPACE=n SLURM_PROCID=0", 0, "n"},
           {"PMIX_RANK=1 " + step + "1", 8, "5.2"},
           {"ATOMICHECK_RANK=1 ATOMICHECK_RANKS=3", 3, ""}}) {
    SCOPED_TRACE(launch.variables);
    const Folder folder;
    const Words before = in_shell(launch.variables + " \"$@\"");
    ASSERT_EQ(atomicheck({only_one_check, "--json", folder / "r-%r.json"}, before).code, 0);
    const nlohmann::json environment = folder.json("r-1.json")["environment"];
    EXPECT_EQ(environment["ranks"], std::max(launch.ranks, 2));
    EXPECT_EQ(environment["ranks_known"], launch.ranks != 0);
    EXPECT_EQ(environment["job"], launch.job);
  }
}

TEST(Launchers, OneShardIsOnlyAPartialPass) {
  const Finished shard = atomicheck({"--shard"}, {"ATOMICHECK_RANK=0", "ATOMICHECK_RANKS=100000"});
  EXPECT_THAT(shard.output, HasSubstr("PARTIAL PASS: 1 pass"));
}

TEST(Launchers, WhatCannotWorkIsRefused) {
  const Folder folder;
  EXPECT_THAT(atomicheck({"--shard"}, {"PALS_RANKID=0"}).output, HasSubstr("set ATOMICHECK_RANKS"));
  EXPECT_THAT(atomicheck({"--json", folder / "r.json"}, {"PMIX_RANK=1"}).output,
              HasSubstr("at least 2 ranks would write one file"));
  EXPECT_THAT(atomicheck({}, {"PMIX_RANK=one"}).output, HasSubstr("PMIX_RANK is 'one'"));
}

TEST(Launchers, UnderAnUnknownOneASharedFileIsNoticed) {
  const Folder folder;
  Running first({program("atomicheck"), only_one_check, "--gtest_repeat=-1", "--verbose", "--json",
                 folder / "r-%r.json"});
  first.await("pass " + one_check);
  const Finished second = atomicheck({only_one_check, "--json", folder / "r-%r.json"});
  EXPECT_THAT(second.output, HasSubstr("no launcher has told this process its rank"));
  const std::string seconds_file = folder.read("r-0.json");
  kill(first.pid(), SIGTERM);
  EXPECT_THAT(first.finish().output, HasSubstr("another process also wrote"));
  EXPECT_EQ(folder.json("r-0.json")["verdict"], "none");
  EXPECT_EQ(run({"sh", "-c", "cat " + folder / "r-0.other-*.json"}).output, seconds_file);
}

TEST(Launchers, ProcessorsAreToldApart) {
  using detail::cpu_named_in;
  EXPECT_EQ(cpu_named_in("cpu family\t: 6\nmodel name\t: Xeon\n\nmodel name\t: Xeon\n"), "Xeon");
  EXPECT_EQ(cpu_named_in("model name\t: ARMv8\nCPU implementer\t: 0x41\nCPU part\t: 0xd4f\n"),
            "Arm implementer 0x41 part 0xd4f");
  EXPECT_EQ(cpu_named_in("CPU implementer\t: 0x41\nCPU part\t: 0xd08\nCPU part\t: 0xd03\n"),
            "Arm implementer 0x41 part 0xd03 + 0xd08");
  EXPECT_EQ(cpu_named_in("processor\t: 0\ncpu\t\t: POWER9, altivec supported\nclock\t\t: 3MHz\n"),
            "POWER9, altivec supported");
  EXPECT_EQ(cpu_named_in("cpu MHz\t\t: 2600\n"), "");
}

}  // namespace
}  // namespace atomicheck::testing
