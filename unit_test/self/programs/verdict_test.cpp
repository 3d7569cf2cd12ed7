// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <gtest/gtest.h>

#include "atomicheck/output/summary.hpp"
#include "atomicheck/reader/older_files.hpp"

namespace atomicheck::detail {
namespace {

Entry alone(Outcome outcome) {
  return {spec_from_id("openmp/values"), "add", false, Result(outcome)};
}
Entry racing(const char* space, Outcome outcome) {
  return {{space, "contention", "kokkos", "add", "int", "", {}}, "add", true, Result(outcome)};
}

Report report_of(std::vector<Entry> entries, Suite suite = Suite::full) {
  Report report;
  report.suite = suite;
  report.suite_checks = entries.size();
  report.entries = std::move(entries);
  report.complete = true;
  return report;
}

ExitCode code_of(std::vector<Entry> entries, bool strict = false, bool complete = true) {
  Report report = report_of(std::move(entries));
  report.strict = strict;
  report.complete = complete;
  return verdict_of(report).code;
}

TEST(Verdict, OnlyAFailureFailsADefaultRun) {
  for (const Outcome outcome : {Outcome::skipped, Outcome::observed, Outcome::unexposed,
                                Outcome::known_defect, Outcome::inconclusive}) {
    const std::vector entries{racing("openmp", Outcome::pass), racing("openmp", outcome)};
    const bool strictly_fails =
        outcome == Outcome::known_defect || outcome == Outcome::inconclusive;
    EXPECT_EQ(code_of(entries), outcome == Outcome::inconclusive ? exit_nothing_ran : exit_pass)
        << name_of(outcome);
    EXPECT_EQ(code_of(entries, true), strictly_fails ? exit_fail : exit_pass) << name_of(outcome);
  }
  EXPECT_EQ(code_of({alone(Outcome::pass), alone(Outcome::fail)}), exit_fail);
}

TEST(Verdict, WhatDidNotRunIsNoPass) {
  EXPECT_EQ(code_of({}), exit_nothing_ran);
  EXPECT_EQ(code_of({alone(Outcome::skipped)}), exit_nothing_ran);
  EXPECT_EQ(code_of({alone(Outcome::pass)}, false, false), exit_nothing_ran);
  EXPECT_EQ(code_of({alone(Outcome::fail)}, false, false), exit_fail);
}

TEST(Verdict, EachParallelSpaceMustSeeItsThreadsMeet) {
  const Entry met = racing("cuda", Outcome::pass);
  EXPECT_EQ(code_of({met, alone(Outcome::pass), racing("openmp", Outcome::inconclusive)}),
            exit_nothing_ran);
  EXPECT_EQ(code_of({met, racing("serial", Outcome::skipped)}), exit_pass);
}

TEST(Verdict, ItsAdviceSuitsTheSpace) {
  const auto reason = [](const char* space) {
    return verdict_of(report_of({racing(space, Outcome::inconclusive)})).reason;
  };
  EXPECT_TRUE(reason("openmp").ends_with("a core that is otherwise idle"));
  EXPECT_NE(reason("hip").find("a whole device"), std::string::npos);
  EXPECT_EQ(reason("hip").find("core"), std::string::npos);
}

TEST(Verdict, ItNamesAnEmulator) {
  Report report = report_of({racing("hip", Outcome::pass)});
  report.environment.architecture = "arm64";
  EXPECT_EQ(verdict_text(report).find("emulated"), std::string::npos);
  report.environment.gpu_emulator = "rocjitsu";
  EXPECT_TRUE(verdict_text(report).ends_with("; the GPU is emulated by rocjitsu\n"));
  report.environment.emulator = "qemu-aarch64";
  EXPECT_TRUE(verdict_text(report).ends_with("; arm64 is emulated by qemu-aarch64\n"));
}

TEST(Verdict, AnEmulatedGpuIsKnownByItsLibrary) {
  const std::string start = "7f00-7f10 r-xp 00000000 fe:00 12 ";
  EXPECT_EQ(gpu_emulator_named_in(start + "[heap]\n" + start + "/opt/lib/librocjitsu.so.0\n"),
            "rocjitsu");
  EXPECT_EQ(gpu_emulator_named_in(start + "/home/librocjitsu/libamdhip64.so\n"), "");
}

TEST(Verdict, EachFamilyMustSeeItsThreadsMeetAndNotByLuck) {
  const auto tearing = [](Outcome outcome) {
    Entry entry = racing("openmp", outcome);
    entry.spec.family = "tearing";
    return entry;
  };
  std::vector entries(9, tearing(Outcome::inconclusive));
  entries.push_back(racing("openmp", Outcome::pass));
  entries.push_back(tearing(Outcome::known_defect));  // a crash needs no second thread
  EXPECT_EQ(verdict_of(report_of(entries)).word, "none");
  entries.push_back(tearing(Outcome::pass));
  EXPECT_EQ(verdict_of(report_of(entries)).word, "inconclusive");  // which a policy may allow
  entries.push_back(tearing(Outcome::inconclusive));
  EXPECT_EQ(verdict_of(report_of(entries)).word, "none");
}

TEST(Verdict, EachOperationOfAUsersTypeMustSeeItsThreadsMeet) {
  Entry multiply = racing("openmp", Outcome::pass);
  multiply.column = "mul";
  const Entry add = racing("openmp", Outcome::inconclusive);
  const Verdict verdict = verdict_of(report_of({multiply, add}, Suite::user_type));
  EXPECT_EQ(verdict.code, exit_nothing_ran);
  EXPECT_TRUE(verdict.reason.starts_with("threads never met on openmp in the races of add"));
}

TEST(Verdict, OnlyASelectionPassesWithNothingJudgedRight) {
  for (const Outcome outcome : {Outcome::observed, Outcome::unexposed, Outcome::known_defect}) {
    Report report = report_of({racing("openmp", outcome)});
    EXPECT_EQ(verdict_of(report).code, exit_nothing_ran);
    report.partial = true;
    EXPECT_EQ(verdict_of(report).code, exit_pass);
    report.entries.push_back(alone(Outcome::inconclusive));
    EXPECT_EQ(verdict_of(report).code, exit_nothing_ran);
  }
}

TEST(Verdict, TheLastLineSaysWhatItRestsOn) {
  Report report =
      report_of({alone(Outcome::pass), alone(Outcome::known_defect), alone(Outcome::skipped)});
  report.suite_checks = 4713;
  EXPECT_EQ(verdict_text(report),
            "PASS: 1 pass, 0 fail, 1 known-defect, 0 inconclusive, 1 skipped; 3 of 4,713 checks; "
            "known defects are excused\n");
  report.entries.back().result = Result(Outcome::inconclusive, "why");
  EXPECT_EQ(verdict_text(report),
            "NO VERDICT: 1 pass, 0 fail, 1 known-defect, 1 inconclusive; 3 of 4,713 checks; "
            "known defects are excused; openmp/values// is inconclusive: why\n");
  report.error = "two\nlines";
  EXPECT_TRUE(verdict_text(report).ends_with("; two lines\n"));
  Entry instructions = alone(Outcome::observed);
  instructions.spec.family = "codegen";
  EXPECT_EQ(verdict_text(report_of(std::vector(774, instructions), Suite::codegen)),
            "PASS: 0 pass, 0 fail, 0 inconclusive, 774 observed; all 774 checks; "
            "calls whose instructions were judged right: 774\n");
}

}  // namespace
}  // namespace atomicheck::detail
