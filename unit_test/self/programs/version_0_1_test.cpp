// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <fstream>

#include "unit_test/self/programs/atomicheck_program.hpp"

namespace atomicheck::testing {
namespace {

std::string stored(const char* name) { return std::string(ATOMICHECK_VERSION_0_1 "/") + name; }

TEST(Version01, TheGateReadsItsResultsAndBenchmarksWhole) {
  const Finished gate = run({program("atomicheck-gate"), "--allow-partial", stored("results.json"),
                             stored("benchmarks.json")});
  EXPECT_EQ(gate.code, 0) << gate.output;
  EXPECT_THAT(gate.output, HasSubstr("view-element-assignment"));
  EXPECT_THAT(gate.output, HasSubstr("2 files, 6 checks, 1 benchmark row"));
}

TEST(Version01, ItsResultsServeAsABaseline) {
  const Folder folder;
  auto later = nlohmann::json::parse(std::ifstream(stored("results.json")));
  later["checks"].erase(1);
  const Finished gate = run({program("atomicheck-gate"), "--baseline", stored("results.json"),
                             folder.write("later.json", later.dump())});
  EXPECT_EQ(gate.code, 1) << gate.output;
  EXPECT_THAT(gate.output, HasSubstr("lost check (1)"));
}

TEST(Version01, ItsPolicyAndDefectListHold) {
  const Finished gate =
      run({program("atomicheck-gate"), "--policy", stored("policy.toml"), stored("results.json")});
  EXPECT_EQ(gate.code, 1) << gate.output;
  EXPECT_THAT(gate.output, ::testing::AllOf(HasSubstr("cuda"), HasSubstr("i386")));
  const Finished check = run({program("atomicheck"), "--known-defects", stored("defects.toml"),
                              "--filter", "/values/kokkos/min/int$"});
  EXPECT_EQ(check.code, 0) << check.output;
}

}  // namespace
}  // namespace atomicheck::testing
