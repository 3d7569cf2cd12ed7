// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Causes and known defects in the gate's outputs.

#include "unit_test/self/gate/gate_files.hpp"

namespace atomicheck::testing {
namespace {

// One fault in mul, which also fails an innocent rival, in a file that names no causes.
Json faulty_mul(const std::string& space) {
  const std::string races = space + "/contention/kokkos/";
  return of_first_version(results(
      {lost_update(races + "add/int", "race-between-operations"), lost_update(races + "mul/int"),
       lost_update(races + "fetch_mul/int"), check(races + "mul/double", "pass")}));
}

TEST(GateDiagnosis, EveryOutputLeadsWithTheCauseThatFilesShare) {
  const Folder folder;
  const GateCall call{{faulty_mul("openmp"), faulty_mul("cuda")}, {}, {}, report_flags(folder)};
  const std::string terminal = call.run_in().output;
  EXPECT_THAT(terminal, ::testing::StartsWith("cause: Kokkos::atomic_mul"));
  EXPECT_THAT(terminal, HasSubstr("\nBLOCKED: 6 reasons; 2 files"));
  EXPECT_THAT(terminal, HasSubstr("BLOCKS: failure (6), from 1 cause\n"));
  EXPECT_THAT(terminal, HasSubstr("openmp and cuda"));
  EXPECT_THAT(terminal, Not(HasSubstr("add/int: lost an update")));
  EXPECT_THAT(folder.read("r.md"), HasSubstr("from 1 cause\n\n```text\nKokkos::atomic_mul"));
  const std::string junit = folder.read("r.xml");
  EXPECT_LT(junit.find("name=\"cause: Kokkos::atomic_mul"), junit.find("name=\"verdict\""));
  EXPECT_THAT(folder.read("r.html"), HasSubstr("BLOCKED: 1 cause of failure</h1>"));
}

TEST(GateDiagnosis, OnlyWhatRanAndPassedIsSaidToHold) {
  const auto said = [](std::vector<Json> checks) {
    checks.push_back(lost_update("openmp/contention/kokkos/add/int/std_threads"));
    return GateCall{{results(checks)}}.run_in().output;
  };
  const auto on = [](const std::string& space, const std::string& rest,
                     const char* outcome = "pass") {
    return check(space + "/contention/kokkos/add/" + rest, outcome);
  };
  EXPECT_THAT(said({on("cuda", "int/std_threads")}), HasSubstr("It holds on cuda."));
  EXPECT_THAT(said({on("openmp", "long/std_threads")}), HasSubstr("long holds."));
  EXPECT_THAT(said({check("openmp/contention/own/add/long/std_threads", "pass")}),
              Not(HasSubstr("hold")));
  EXPECT_THAT(
      said({on("cuda", "int"), on("cuda", "int/std_threads", "skipped"), on("openmp", "long")}),
      Not(HasSubstr("hold")));
  EXPECT_THAT(said({on("openmp", "long/std_threads"), on("openmp", "long", "known-defect")}),
              Not(HasSubstr("hold")));
}

TEST(GateDiagnosis, ACauseBlocksUntilAllItsChecksAreWaived) {
  const auto waiving = [](const std::string& checks) {
    return GateCall{{faulty_mul("openmp")}, {}, waiver_of(checks)}.run_in();
  };
  expect(waiving(".*mul/int"), 1, "3 failed checks, 2 of them waived,");
  expect(waiving(".*mul/int"), 1, "for example openmp/contention/kokkos/add/int");
  expect(waiving(".*"), 0, "3 waived");
  EXPECT_THAT(waiving(".*").output, Not(HasSubstr("cause")));
}

TEST(GateDiagnosis, ADefectIsDescribedByItsFileOrByTheBuiltInList) {
  const Folder folder;
  const Json old = of_first_version(
      results({passing, known_defect("cuda/contention/kokkos/fetch_add/complex_double/divergent",
                                     "divergent-lanes-deadlock", "hang")}));
  const Json ours =
      with(results({passing, known_defect(other, "ours", "crash")}), "/defects",
           Json::array(
               {Json{{"id", "ours"}, {"explanation", "It traps."}, {"workaround", "Use int."}}}));
  const Finished finished = GateCall{{old, ours}, {}, {}, report_flags(folder)}.run_in();
  for (const std::string& text : {finished.output, folder.read("r.xml"), folder.read("r.md")}) {
    for (const char* part :
         {"hangs from fetch_add on all lock-based types, on cuda", "Workaround: Split the value",
          "ours: crashes from min on long, on openmp", "It traps.", "Workaround: Use int."}) {
      EXPECT_THAT(text, HasSubstr(part));
    }
  }
  expect_gate({{results({passing, with(check(other, "pass"), "/defect", "view-modulo-is-xor")})}},
              0, "did not show\n    a(i) % x on an atomic View");
}

}  // namespace
}  // namespace atomicheck::testing
