// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// What the gate writes.

#include "unit_test/self/gate/gate_files.hpp"

namespace atomicheck::testing {
namespace {

const std::string markup = "</script><b id=\"planted\">&amp; ``` ]]> \x1b[2J größer";
const std::vector<std::string> reports{"r.html", "r.xml", "r.md"};

TEST(GateOutputs, EachSaysWhatTheVerdictRestsOn) {
  const Folder folder;
  const Json before = results({passing});
  Json now = results({passing, check(other, "fail"), check(other + "_long", "inconclusive")});
  now["partial"] = true;
  now["suite_checks"] = 4713;
  std::vector<std::string> flags = report_flags(folder);
  flags.emplace_back("--allow-partial");
  const Finished finished =
      GateCall{
          {now},
          {before, with(results({}), "/complete", false)},
          "allow_inconclusive = true\nallow_uncompared_baseline = true\n" + waiver_of(".*/long"),
          flags}
          .run_in(folder);
  const std::string line =
      "RELEASE: nothing blocks; 1 file, 3 checks, 0 benchmark rows; partial: 3 of 4,713 checks; "
      "1 inconclusive, 1 waived, 1 baseline not compared; compared with " +
      folder / "0.json" + "; not compared with " + folder / "1.json" + " (incomplete)";
  EXPECT_THAT(finished.output, EndsWith('\n' + line + '\n'));
  EXPECT_THAT(folder.read("r.md"), EndsWith("\n` " + line + " `\n"));
  EXPECT_THAT(folder.read("r.xml"), HasSubstr("<system-out>" + line + "</system-out>"));
  EXPECT_THAT(folder.read("r.html"), HasSubstr(line + "</footer>"));
}

// CDash takes a case for passed unless its status says otherwise.
TEST(GateOutputs, OnlyAPassHasTheStatusOfOneInJunit) {
  const Folder folder;
  std::vector<Json> checks;
  for (const std::string outcome :
       {"pass", "fail", "inconclusive", "known-defect", "unexposed", "observed", "skipped"})
    checks.push_back(check("openmp/values/kokkos/add/" + outcome, outcome));
  GateCall{{results(checks), benchmarks({{"peer", 10}, {"slow", 2}})},
           {benchmarks({{"peer", 10}, {"slow", 8}})},
           "allow_inconclusive = true",
           {"--junit", folder / "r.xml"}}
      .run_in();
  const std::string junit = folder.read("r.xml");
  EXPECT_THAT(junit, HasSubstr(R"(/pass" time="0" status="run"/>)"));
  EXPECT_THAT(junit, HasSubstr(R"(/fail" time="0" status="fail"><failure type=)"));
  for (const std::string name :
       {"/inconclusive", "/known-defect", "/unexposed", "/observed", "/skipped", "\"slow"})
    EXPECT_THAT(junit, HasSubstr(name + R"(" time="0" status="notrun"><skipped )"));
}

TEST(GateOutputs, NoneOverwritesAnInputOrAFileOfAnotherKind) {
  const Folder folder;
  const std::string failing = results({check(other, "fail")}).dump();
  const std::string first = folder.write("r-0.json", failing);
  const std::string second = folder.write("r-1.json", results({passing}).dump());
  for (const char* flag : {"--html", "--junit", "--markdown"}) {
    expect(run({gate, flag, first, second}), 2, "would be overwritten");
    expect(run({gate, flag, first, folder / ""}), 2, "would be overwritten");
    expect(run({gate, flag, first, "--bad-flag"}), 2, "atomicheck-gate: ");
    expect(run({gate, flag, folder.write("README.md", "# Mine"), second}), 2,
           "would be overwritten");
    EXPECT_EQ(folder.read("r-0.json"), failing);
    EXPECT_EQ(folder.read("README.md"), "# Mine");
  }
  expect(run({gate, "--html", folder / "new", "--junit", folder / "./new", second}), 2,
         "named twice");
}

TEST(GateOutputs, NoGreenReportOutlivesARunWithoutAVerdict) {
  const Folder folder;
  const std::string good = folder.write("good.json", results({passing}).dump());
  const auto run_with = [&](const std::string& rest) {
    std::vector<std::string> command{"sh", "-c", R"(exec "$0" "$@" )" + rest, gate, good};
    for (const std::string& flag : report_flags(folder)) command.push_back(flag);
    return run(command);
  };
  for (const std::string& mistake :
       std::vector<std::string>{"--bad-flag", "--policy", "--policy /absent.toml",
                                folder.write("bad.json", "{"), ">/dev/full"}) {
    ASSERT_EQ(run_with("").code, 0);
    ASSERT_EQ(run_with("--help").code, 0);
    for (const std::string& name : reports) EXPECT_THAT(folder.read(name), HasSubstr("RELEASE"));
    EXPECT_EQ(run_with(mistake).code, 2) << mistake;
    for (const std::string& name : reports) {
      EXPECT_THAT(folder.read(name), HasSubstr("NO VERDICT")) << mistake;
      EXPECT_THAT(folder.read(name), Not(HasSubstr("RELEASE"))) << mistake;
    }
  }
}

TEST(GateOutputs, AFailedWriteExitsTwo) {
  const Folder folder;
  const std::string good = folder.write("good.json", results({passing}).dump());
  expect(run({gate, "--junit", "/dev/full", good}), 2, "cannot write '/dev/full'");
  expect(run({gate, "--html", folder / "r.html", "--markdown", folder / "absent/r.md", good}), 2,
         "cannot write");
  EXPECT_THAT(folder.read("r.html"), Not(HasSubstr("RELEASE")));
}

TEST(GateOutputs, ABaselinesNameStaysTextInTheLastLine) {
  const Folder folder;
  const std::string file = results({passing}).dump();
  std::vector<std::string> command = report_flags(folder);
  command.insert(command.begin(), {gate, folder.write("r.json", file), "--baseline",
                                   folder.write("<b>`\n\x1b.json", file)});
  EXPECT_THAT(run(command).output, EndsWith("/<b>`  .json\n"));
  EXPECT_THAT(folder.read("r.md"), EndsWith("/<b>`  .json ``\n"));
  for (const char* name : {"r.html", "r.xml"})
    EXPECT_THAT(folder.read(name), Not(HasSubstr("<b>")));
}

TEST(GateOutputs, TextFromInputStaysTextInXmlAndMarkdown) {
  const Folder folder;
  const Finished finished =
      GateCall{{results({passing, check("openmp/" + markup, "fail", markup)})},
               {},
               {},
               report_flags(folder)}
          .run_in();
  EXPECT_THAT(finished.output, Not(HasSubstr("\x1b")));
  EXPECT_THAT(folder.read("r.md"), HasSubstr("\n``````text\n"));
  EXPECT_THAT(folder.read("r.md"), HasSubstr("for example openmp/</script>"));
  const auto query = [&](const char* path) {
    return run({"xmllint", "--xpath", path, folder / "r.xml"});
  };
  if (query("1").code == 127) GTEST_SKIP() << "needs xmllint";
  EXPECT_THAT(query("string(//testsuite[2]//failure)").output,
              HasSubstr("fail: " + replaced(markup, "\x1b", " ")));
  EXPECT_EQ(query("sum(//testsuite/@failures) = count(//failure) and count(//failure) = 3").output,
            "true\n");
}

}  // namespace
}  // namespace atomicheck::testing
