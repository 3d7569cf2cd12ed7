// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The files of the race checker.

#include "unit_test/self/gate/gate_files.hpp"

namespace atomicheck::testing {
namespace {

Json races(const std::vector<Json>& checks) {
  return with(with(results(checks), "/suite", "race_check"), "/program", "");
}

Json kernel(const std::string& name, const std::string& outcome = "pass") {
  return check("openmp/race_check/kernel/" + name, outcome, outcome == "pass" ? "" : "not built");
}

Json finding(const std::string& rule_and_name, const std::string& label,
             const std::string& outcome = "fail") {
  return with(check("openmp/race_check/" + rule_and_name, outcome, "first line\nsecond line"),
              "/facts", {{"kernel", label}, {"cause", "The cause of " + rule_and_name + '.'}});
}

TEST(GateRaceCheck, EachFindingIsOneCauseAcrossRanks) {
  const auto of_rank = [](int rank, const std::vector<Json>& checks) {
    return with(with(races(checks), "/environment/rank", rank), "/environment/ranks", 3);
  };
  GateCall call{{of_rank(0, {finding("race/A", "A"), finding("fence/A", "A"), kernel("B")}),
                 of_rank(1, {finding("race/A", "A"), finding("race/B", "B")}),
                 of_rank(2, {kernel("A"), kernel("B")})}};
  const Finished finished = call.run_in();
  expect(finished, 1,
         "failure (3), from 3 causes\n  The cause of race/A.\n    1 failed check in rank 0");
  expect(finished, 1, "0.json), rank 1 on node");
  expect(finished, 1, "openmp/race_check/race/A: first line\n    second line\n");
  for (const char* absent : {"replay", "odd node", "holds"})
    EXPECT_THAT(finished.output, Not(HasSubstr(absent)));
  call.current.pop_back();
  expect_gate(call, 1, "1 of 3 ranks left no results: 2");
}

TEST(GateRaceCheck, WhatWasNotCheckedBlocksAndWhatIsWaivedIsSaid) {
  expect_gate({{races({kernel("A")})}}, 0, "RELEASE");
  expect_gate({{races({kernel("A"), kernel("B", "inconclusive")})}}, 1, "kernel/B: not built");
  const Json waived = races({finding("race/A", "A", "skipped")});
  expect_gate({{waived}}, 0, "race/A: waived by the application: first line");
  expect_gate({{waived}}, 0, "kernels; 1 waived; no baseline");
  expect_gate({{races({})}}, 1, "nothing in it ran");
  expect_gate({{races({kernel("A")})}, {}, "require_spaces = 'openmp'\nrequire_tier = 'smoke'"}, 1,
              "required (2)");
}

TEST(GateRaceCheck, AKernelThatGetsFindingsIsNotAlsoMissing) {
  for (const Json& found : {finding("race/A", "A"), finding("race/A/a_cpp_12", "other"),
                            finding("bounds/a_cpp_12", "A")}) {
    expect_gate({{races({found})}, {races({kernel("A")})}}, 1, "BLOCKED: 1 reason;");
    expect_gate({{races({with(found, "/outcome", "skipped")})}, {races({kernel("A")})}}, 0,
                "compared with");
  }
  expect_gate({{races({finding("race/A", "A")})}, {races({kernel("A"), kernel("AB")})}}, 1,
              "lost check (1)\n  openmp/race_check/kernel/AB");
}

TEST(GateRaceCheck, AFindingThatIsGoneIsGoodNews) {
  const Json before = races({finding("race/A", "A")});
  expect_gate(
      {{races({kernel("A")})}, {before}}, 0,
      "finding gone (1)\n  openmp/race_check/race/A: the baseline has it, and its kernel no");
  expect_gate({{races({kernel("A", "inconclusive")})}, {before}}, 1,
              "no kernel of that name was checked");
  expect_gate({{results({passing})}, {before}}, 1, "BLOCKS: not compared");
}

}  // namespace
}  // namespace atomicheck::testing
