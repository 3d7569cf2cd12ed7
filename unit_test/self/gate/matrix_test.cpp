// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Every kind of file that the project writes, in every state and every output.

#include <fstream>
#include <set>

#include "atomicheck/results/report.hpp"
#include "unit_test/self/gate/gate_files.hpp"

namespace atomicheck::testing {
namespace {

struct Kind {
  std::string path;
  int code;            // by itself, with --allow-partial
  std::string replay;  // how the command for a failure in it starts; empty if there is none
};

const std::string made_up = ATOMICHECK_GATE_FILES "/";
const std::string stored = ATOMICHECK_STORED_FILES "/0.2.0/";
const std::vector<Kind> kinds{{stored + "full.json", 0, "atomicheck --filter '^"},
                              {made_up + "short.json", 0, "atomicheck --filter '^"},
                              {made_up + "codegen.json", 0, "atomicheck-codegen --filter '^"},
                              {stored + "mpi.json", 0, "mpirun -n 2 atomicheck-mpi --filter '^"},
                              {stored + "planted.json", 1, "atomicheck-planted --filter '^"},
                              {stored + "scan.json", 0, "atomicheck-scan app\n"},
                              {stored + "user_type.json", 1, ""},
                              {stored + "user_kernel.json", 1, ""},
                              {made_up + "race_check.json", 1, ""},
                              {stored + "bench.json", 0, ""},
                              {stored + "own_problem.json", 0, ""},
                              {stored + "mpi_bench.json", 0, ""},
                              {stored + "../0.1.0/results.json", 0, "atomicheck --filter '^"},
                              {stored + "../0.1.0/benchmarks.json", 0, ""}};

Json read(const Kind& kind) { return Json::parse(std::ifstream(kind.path)); }

Json with_a_failure(const Json& file) {
  return file.contains("checks") ? with(file, "/checks/0/outcome", "fail")
                                 : with(file, "/benchmarks/0/error_occurred", true);
}

Json stopped_at_its_start(Json file) {
  file[file.contains("checks") ? "checks" : "benchmarks"] = Json::array();
  return file.contains("checks") ? with(file, "/complete", false)
                                 : with(file, "/context/atomicheck_complete", "false");
}

// All four outputs must give the same verdict. Returns the terminal's.
std::string expect_in_every_output(GateCall call, int code) {
  const Folder folder;
  call.flags = report_flags(folder);
  call.flags.emplace_back("--allow-partial");
  const Finished finished = call.run_in(folder);
  const std::string word = code == 0 ? "RELEASE" : "BLOCKED";
  expect(finished, code, word + ": ");
  EXPECT_THAT(folder.read("r.md"), ::testing::StartsWith("## atomicheck: " + word));
  EXPECT_THAT(folder.read("r.html"), HasSubstr("<title>atomicheck: " + word));
  EXPECT_THAT(folder.read("r.html"), EndsWith("</html>\n"));
  EXPECT_THAT(folder.read("r.xml"), HasSubstr(code == 0 ? R"("verdict" time="0" status="run")"
                                                        : R"("verdict" time="0" status="fail")"));
  const Finished parsed = run({"xmllint", "--noout", folder / "r.xml"});
  EXPECT_THAT(parsed.code, ::testing::AnyOf(0, 127)) << parsed.output;
  return finished.output;
}

TEST(GateMatrix, EverySuiteHasAFile) {
  std::set<std::string> suites;
  for (const Kind& kind : kinds) suites.insert(read(kind).value("suite", ""));
  for (int suite = 0; suite <= static_cast<int>(detail::Suite::planted); ++suite)
    EXPECT_THAT(suites, ::testing::Contains(name_of(static_cast<detail::Suite>(suite))));
}

TEST(GateMatrix, EachKindInEachStateGivesEveryOutput) {
  for (const Kind& kind : kinds) {
    SCOPED_TRACE(kind.path);
    const Json file = read(kind);
    expect_in_every_output({{file}}, kind.code);
    expect_in_every_output({{stopped_at_its_start(file)}}, 1);
    expect_in_every_output({{stopped_at_its_start(file)}, {file}}, 1);
    // A single repetition compares no row.
    expect_in_every_output(
        {{file}, {file}, file.contains("checks") ? "" : "allow_uncompared_baseline = true"},
        kind.code);
    const std::string failed = expect_in_every_output({{with_a_failure(file)}, {file}}, 1);
    if (kind.replay.empty()) {
      EXPECT_THAT(failed, Not(HasSubstr("replay")));
    } else {
      EXPECT_THAT(failed, HasSubstr("replay: " + kind.replay));
    }
    expect(run({gate, "--explain", "add double", kind.path}), 0, "add of double on ");
  }
}

TEST(GateMatrix, AllKindsGoTogether) {
  GateCall call{};
  for (const Kind& kind : kinds) call.current.push_back(read(kind));
  expect_in_every_output(call, 1);
  call.baseline = call.current;
  EXPECT_THAT(expect_in_every_output(call, 1), Not(HasSubstr("lost check")));
}

TEST(GateMatrix, AFallInAScanIsInEveryOutput) {
  const Json scan = Json::parse(std::ifstream(stored + "scan.json"));
  const Json fallen = Json::parse(replaced(scan.dump(), "cas-loop", "lock"));
  EXPECT_THAT(expect_in_every_output({{fallen}, {scan}}, 1), HasSubstr("BLOCKS: slow path"));
}

TEST(GateMatrix, NoKindIsTheBaselineOfAnother) {
  const Json scan = Json::parse(std::ifstream(stored + "scan.json"));
  const Json checks = with(results({passing}), "/environment/architecture", "x86_64");
  expect_gate({{checks, scan}, {checks}}, 0, "1 file without a baseline");
  expect_gate({{checks}, {checks, scan}}, 1, "lost check");
}

}  // namespace
}  // namespace atomicheck::testing
