// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "unit_test/self/gate/gate_files.hpp"

namespace atomicheck::testing {
namespace {

TEST(Gate, BlocksOnWhatARunSaysOfItself) {
  expect_gate({{results({passing})}}, 0, "RELEASE");
  expect_gate({{results({passing, check(other, "fail", "left 5")})}}, 1, other + ": left 5");
  expect_gate({{with(results({passing}), "/complete", false)}}, 1, "incomplete run");
  expect_gate({{with(results({passing}), "/verdict", "none")}, {}, "allow_inconclusive = true"}, 1,
              "no verdict");
  expect_gate({{results({})}}, 1, "no check");
  expect_gate({{results({passing}), results({check(other, "skipped")})}}, 1, "no check");
  expect_gate({{results({passing, check(other, "inconclusive")})}}, 1, "BLOCKS: inconclusive");
  expect_gate({{results({passing, check(other, "inconclusive")})}, {}, "allow_inconclusive = true"},
              0, "note: inconclusive");
  expect_gate({{with(benchmarks({{"row", 1}}), "/benchmarks/3/error_occurred", true)}}, 1,
              "BLOCKS: failure");
}

const std::string release_policy = "require_spaces = ['openmp']\nrequire_tier = 'release'\n";

TEST(Gate, OnlyTheWholeSuiteMeetsASpaceOrATier) {
  const Json whole = with(results({passing}), "/suite_checks", 1);
  expect_gate({{whole}, {}, release_policy}, 0, "RELEASE");
  expect_gate({{with(whole, "/environment/tier", "soak")}, {}, release_policy}, 0, "RELEASE");
  for (const Json& less : {with(whole, "/environment/tier", "smoke"), with(whole, "/partial", true),
                           with(whole, "/suite_checks", 2), with(whole, "/suite", "mpi"),
                           with(whole, "/suite", "short"), with(whole, "/suite", "user_type"),
                           with(whole, "/suite", "planted"), with(whole, "/suite", "codegen")}) {
    expect_gate({{less}, {}, release_policy}, 1, "required (2)");
  }
  expect_gate({{whole}, {}, "require_spaces = 'cuda'"}, 1, "space cuda");
}

TEST(Gate, APolicyMayAllowARunWhoseOwnVerdictIsInconclusive) {
  const Json file =
      with(results({passing, check(other, "inconclusive")}), "/verdict", "inconclusive");
  expect_gate({{file}}, 1, "BLOCKS: inconclusive (1)");
  expect_gate({{file}, {}, "allow_inconclusive = true"}, 0, "1 inconclusive");
}

TEST(Gate, AnEmulatedSpaceMeetsAPolicyOnlyIfThatAllowsIt) {
  const Json real =
      with(results({passing, check("hip/values/kokkos/min/long", "pass")}), "/suite_checks", 2);
  const Json gpu = with(real, "/environment/gpu_emulator", "rocjitsu");
  const Json all = with(real, "/environment/emulator", "qemu-aarch64");
  const std::string hip = "require_spaces = 'hip'\n";
  expect_gate({{real}, {}, hip}, 0, "0 benchmark rows; no baseline");
  expect_gate({{gpu}, {}, hip}, 1, "counts only with allow_emulated");
  expect_gate({{gpu}, {}, hip + "allow_emulated = true"}, 0, "1 emulated run");
  expect_gate({{gpu, real}, {}, hip}, 0, "1 emulated run");
  expect_gate({{gpu}, {}, release_policy}, 0, "1 emulated run");
  expect_gate({{all}, {}, release_policy}, 1, "counts only with allow_emulated");
  expect_gate({{all}, {}, release_policy + "allow_emulated = true"}, 0, "1 emulated run");
}

TEST(Gate, ALaneMayHaveTheShortTypeListOrOnlyInstructions) {
  const Json lane = with(results({passing}), "/environment/lane", "i386");
  const std::string policy = "require_lanes = 'i386'";
  for (const char* suite : {"full", "short", "codegen"})
    expect_gate({{with(lane, "/suite", suite)}, {}, policy}, 0, "RELEASE");
  expect_gate({{of_first_version(lane)}, {}, policy}, 0, "RELEASE");
  expect_gate({{with(lane, "/suite", "mpi")}, {}, policy}, 1, "lane i386");
  expect_gate({{with(lane, "/partial", true)}, {}, policy}, 1, "lane i386");
  expect_gate({{lane}, {}, "require_lanes = 'hip'"}, 1, "lane hip");
}

TEST(Gate, AFileOfTheFirstVersionIsJudgedByWhatItHolds) {
  std::vector<Json> checks;
  for (const char* type : {"char", "signed_char", "unsigned_char", "short", "unsigned_short", "int",
                           "unsigned", "long", "unsigned_long", "long_long", "unsigned_long_long",
                           "float", "double", "complex_double"}) {
    checks.push_back(check(std::string("openmp/values/kokkos/add/") + type, "pass"));
  }
  expect_gate({{of_first_version(results(checks))}, {}, release_policy}, 0, "RELEASE");
  checks.erase(checks.begin() + 1);
  expect_gate({{of_first_version(results(checks))}, {}, release_policy}, 1,
              "13 checks of a short type list");
  const Json between = check("openmp/memory/desul/fetch_add/int/between_ranks/1", "pass");
  expect_gate({{of_first_version(results({between}))}, {}, release_policy}, 1, "required (2)");
}

TEST(Gate, AFileWhoseOwnVerdictIsFailBlocks) {
  const auto failed = [](const Json& one) {
    return with(results({passing, one}), "/verdict", "fail");
  };
  const Json strict =
      with(failed(with(check(other, "known-defect"), "/defect", "d")), "/strict", true);
  expect_gate(
      {{with(strict, "/defect_files", {"my list.toml"})}}, 1,
      "atomicheck --filter '^" + other + "$' --seed 0 --strict --known-defects 'my list.toml'");
  expect_gate({{with(failed(check(other, "inconclusive")), "/strict", true)},
               {},
               "allow_inconclusive = true"},
              1, "fails a --strict run");
  expect_gate({{failed(check(other, "pass"))}}, 1, "its own verdict is fail");

  const std::string waiver = waiver_of(".*/min/long");
  expect_gate({{strict}, {}, waiver}, 0, "1 waived");
  expect_gate({{failed(check(other, "fail"))}, {}, waiver}, 0, "1 waived");
  expect_gate({{with(failed(check(other, "fail")), "/reason", "threads never met")}, {}, waiver}, 1,
              "threads never met");
}

TEST(Gate, APolicyCanBlockOnKnownDefects) {
  const Json file = results({passing, with(check(other, "known-defect"), "/defect", "ours")});
  expect_gate({{file}, {}, "block_known_defects = false"}, 0, "1 known defect");
  expect_gate({{file}, {}, "block_known_defects = true"}, 1,
              "BLOCKS: known defect (1)\n  " + other);
  expect_gate({{file}, {}, "block_known_defects = ['x', 'ours']"}, 1,
              "ours, on which the policy blocks");
}

TEST(Gate, AWaiversPatternThatBacktracksIsAnswered) {
  const std::string waiver = waiver_of("(\\w+/?)+/double");
  const std::string id = "openmp/contention/kokkos/compare_exchange/";
  expect_gate({{results({check(id + "long_double", "fail")})}, {}, waiver}, 1, "BLOCKS: failure");
  expect_gate({{results({check(id + "double", "fail")})}, {}, waiver}, 0, "1 waived");
}

TEST(Gate, AWaiverHoldsUntilItsDate) {
  const Json failing = results({passing, check(other, "fail")});
  const std::string waiver = "[[waiver]]\nchecks = '.*/min/long'\nreason = 'naïve'\nexpires = ";
  expect_gate({{failing}, {}, waiver + "2999-01-01"}, 0, "failure, waived until 2999-01-01: naïve");
  expect_gate({{failing}, {}, waiver + "2020-01-01"}, 1, "BLOCKS: failure");
  expect_gate({{results({passing})}, {}, waiver + "2020-01-01"}, 1, "expired waiver");
  expect_gate({{results({check(other + "_long", "fail")})}, {}, waiver + "2999-01-01"}, 1,
              "BLOCKS: failure");
}

TEST(Gate, ReportsDefectsWithoutBlocking) {
  const Json defective =
      results({passing, with(check(other, "known-defect"), "/defect", "min-unsigned")});
  expect_gate({{defective}}, 0, "known defect (1)\n  min-unsigned");
  expect_gate({{results({passing, check(other, "pass")})}, {defective}}, 0,
              "defect gone (1)\n  min-unsigned");

  const auto in_lane = [](const Json& file, const char* lane) {
    return with(file, "/environment/lane", lane);
  };
  const Finished both = GateCall{
      {in_lane(results({passing, check(other, "pass")}), "a"), in_lane(defective, "b")},
      {in_lane(defective,
               "a")}}.run_in();
  EXPECT_THAT(both.output,
              ::testing::ContainsRegex(
                  "it is gone in node .*/1.json\\), and still shows in node .*/2.json"));
  const Json moved = results(
      {passing, check(other, "pass"), known_defect(other + "_long", "min-unsigned", "race")});
  EXPECT_THAT((GateCall{{moved}, {defective}}.run_in().output), Not(HasSubstr("gone")));
}

}  // namespace
}  // namespace atomicheck::testing
