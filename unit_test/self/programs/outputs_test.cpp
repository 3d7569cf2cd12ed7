// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// No file is lost, no failed write goes unnoticed, and no old pass outlives a run.

#include "atomicheck/output/summary.hpp"
#include "atomicheck/support/text.hpp"
#include "unit_test/self/programs/atomicheck_program.hpp"

namespace atomicheck::testing {
namespace {

std::string write_a_pass(const Folder& folder, const std::string& name) {
  EXPECT_EQ(atomicheck({only_one_check, "--json", folder / name}).code, 0);
  EXPECT_EQ(folder.json(name)["verdict"], "pass");
  return folder / name;
}

TEST(Outputs, ResultsSayWhatTheyRestOn) {
  const Folder folder;
  const std::string defects = folder.write("site.toml", "");
  atomicheck({only_one_check, "--known-defects", defects, "--json", folder / "r.json"});
  const std::string ids = atomicheck({"--list"}).output;
  const nlohmann::json results = folder.json("r.json");
  EXPECT_EQ(results["suite"], ATOMICHECK_SHORT_TYPE_LIST ? "short" : "full");
  EXPECT_EQ(results["suite_checks"], std::count(ids.begin(), ids.end(), '\n'));
  EXPECT_EQ(results["defect_files"], Words{defects});
}

TEST(Outputs, NoneOverwritesAnInputOrAnotherKindOfFile) {
  const Folder folder;
  const std::string notes = folder.write("notes.json", R"({"format": 1})");
  const std::string defects = folder.write("site.toml", "");
  const std::string both = folder / "both";
  for (Words arguments : {Words{"--json", notes},
                          {"--json", notes, "--tier=fast"},
                          {"--gtest_output=json:" + notes},
                          {"--json", defects, "--known-defects", folder / "./site.toml"},
                          {"--json", both, "--gtest_output=xml:" + both}}) {
    arguments.push_back(only_one_check);
    EXPECT_EQ(atomicheck(arguments).code, 2) << arguments[0];
  }
  EXPECT_EQ(folder.read("notes.json"), R"({"format": 1})");
  EXPECT_EQ(folder.read("site.toml"), "");
}

TEST(Outputs, ALogOnStandardOutputIsNotReplaced) {
  const Folder folder;
  const std::string log = folder.write("job.log", "earlier\n");
  const Finished finished =
      atomicheck({only_one_check, "--json", "/dev/stdout"}, in_shell("\"$@\" >>" + log));
  EXPECT_EQ(finished.code, 2);
  EXPECT_EQ(folder.read("job.log"), "earlier\n");
}

TEST(Outputs, AnOldPassDoesNotOutliveARunThatCannotStart) {
  const Folder folder;
  for (const char* flag : {"--nonsense", "--tier=fast", "--filter=(", "--known-defects=/absent",
                           "--gtest_nonsense", "--kokkos-nonsense", "--kokkos-num-threads=x"}) {
    const std::string report = "--gtest_output=xml:" + folder / "r.xml";
    ASSERT_EQ(atomicheck({only_one_check, "--json", folder / "r.json", report}).code, 0);
    EXPECT_EQ(atomicheck({flag, "--json", folder / "r.json", report}).code, 2) << flag;
    EXPECT_EQ(folder.json("r.json")["verdict"], "none") << flag;
    EXPECT_EQ(folder.read("r.xml"), "") << flag;
  }
  EXPECT_EQ(atomicheck({"--json", write_a_pass(folder, "r.json")}, {"PMIX_RANK=one"}).code, 2);
  EXPECT_EQ(run({program("atomicheck-gate"), folder / "r.json"}).code, 1);
}

TEST(Outputs, ListingAndHelpLeaveResultsAlone) {
  const Folder folder;
  const std::string results = write_a_pass(folder, "r.json");
  for (const char* flag : {"--list", "--gtest_list_tests", "--help", "--kokkos-help"}) {
    EXPECT_EQ(atomicheck({flag, "--json", results}).code, 0) << flag;
    EXPECT_EQ(folder.json("r.json")["verdict"], "pass") << flag;
  }
}

TEST(Outputs, AFailedWriteExitsWithTwo) {
  const Folder folder;
  const std::string results = write_a_pass(folder, "r.json");
  // A limit on the size of files acts as a full disk does.
  EXPECT_EQ(atomicheck({only_one_check, "--json", results}, in_shell("ulimit -f 0; \"$@\"")).code,
            2);
  EXPECT_EQ(folder.read("r.json"), "");
  for (const char* flag : {"--list", "--version"})
    EXPECT_EQ(atomicheck({flag}, in_shell("\"$@\" >/dev/full")).code, 2) << flag;
  EXPECT_EQ(atomicheck({only_one_check, "--json", results}, in_shell("\"$@\" >/dev/full")).code, 2);
  EXPECT_EQ(folder.json("r.json")["checks"].size(), 1U);
}

TEST(Outputs, GoogleTestsReportIsWrittenOrRefused) {
  const Folder folder;
  for (const std::string& path :
       {folder.write("file", "text") + "/r.xml", std::string("/dev/full")}) {
    const Finished finished =
        atomicheck({only_one_check, "--json", folder / "r.json"}, {"GTEST_OUTPUT=xml:" + path});
    EXPECT_EQ(finished.code, 2);
    EXPECT_THAT(finished.output, HasSubstr("cannot write '" + path));
  }
  EXPECT_EQ(folder.json("r.json")["checks"].size(), 1U);
  for (const char* name : {"new/atomicheck.json", "new/atomicheck_1.json"}) {
    EXPECT_EQ(atomicheck({only_one_check}, {"GTEST_OUTPUT=json:" + folder / "new/"}).code, 0);
    EXPECT_EQ(folder.json(name)["tests"], 1);
  }
}

// The file that the command writes is replaced, and once someone has changed it, it is kept.
void expect_only_edits_to_be_kept(const Folder& folder, const std::string& name,
                                  const Words& command) {
  SCOPED_TRACE(name);
  const int code = run(command).code;
  ASSERT_NE(code, 2);
  EXPECT_EQ(run(command).code, code);
  EXPECT_FALSE(std::filesystem::exists(folder / (name + ".~1~")));
  for (const char* backup : {".~1~", ".~2~"}) {
    const std::string edited = folder.read(name) + "signed off " + backup;
    folder.write(name, edited);
    const Finished finished = run(command);
    EXPECT_EQ(finished.code, code);
    EXPECT_THAT(finished.output, HasSubstr("kept as '" + folder / name + backup));
    EXPECT_EQ(folder.read(name + backup), edited);
    EXPECT_THAT(folder.read(name), Not(HasSubstr("signed off")));
  }
}

TEST(Outputs, EachProgramKeepsAFileThatSomeoneHasChanged) {
  const Folder folder;
  for (const auto& [flag, name] : {std::pair{"--json=", "r.json"},
                                   {"--gtest_output=xml:", "g.xml"},
                                   {"--gtest_output=json:", "g.json"}}) {
    expect_only_edits_to_be_kept(folder, name,
                                 {program("atomicheck"), only_one_check, flag + folder / name});
  }
  for (const std::string format : {"html", "junit", "markdown"}) {
    expect_only_edits_to_be_kept(
        folder, format,
        {program("atomicheck-gate"), "--" + format, folder / format, folder / "r.json"});
  }
}

TEST(Outputs, AChangedPassIsNeitherLostNorTakenForThatOfALaterRun) {
  const Folder folder;
  const std::string results = write_a_pass(folder, "r.json");
  std::string edited = folder.read("r.json");
  edited.replace(edited.find("release"), 7, "RELEASE");
  // What a tool has reformatted, and what an earlier version wrote.
  nlohmann::json without_checksum = folder.json("r.json");
  without_checksum.erase("checksum");
  int number = 0;
  for (const std::string& text : {edited, without_checksum.dump(2)}) {
    folder.write("r.json", text);
    EXPECT_EQ(atomicheck({"--tier=fast", "--json", results}, in_shell("ulimit -f 0; \"$@\"")).code,
              2);
    EXPECT_EQ(folder.read("r.json.~" + std::to_string(++number) + '~'), text);
    EXPECT_NE(run({program("atomicheck-gate"), folder / ""}).code, 0);
  }
}

TEST(Outputs, AnotherProgramsGoogleTestReportIsKept) {
  const Folder folder;
  const std::string theirs = "<?xml version=\"1.0\"?>\n<testsuites name=\"AllTests\"/>\n";
  const std::string flag = "--gtest_output=xml:";
  EXPECT_EQ(atomicheck({only_one_check, flag + folder.write("r.xml", theirs)}).code, 0);
  EXPECT_EQ(folder.read("r.xml.~1~"), theirs);
  EXPECT_EQ(atomicheck({only_one_check, flag + folder.write("notes", "AllTests")}).code, 2);
  EXPECT_EQ(folder.read("notes"), "AllTests");
}

TEST(Outputs, LinksAndPermissionsStay) {
  namespace fs = std::filesystem;
  const Folder folder;
  fs::create_symlink("not yet.json", folder / "latest.json");
  write_a_pass(folder, "latest.json");
  const fs::perms private_file = fs::perms::owner_read | fs::perms::owner_write;
  fs::permissions(folder / "not yet.json", private_file);
  write_a_pass(folder, "latest.json");
  EXPECT_TRUE(fs::is_symlink(folder / "latest.json"));
  EXPECT_EQ(fs::status(folder / "not yet.json").permissions(), private_file);
  fs::create_symlink("loop", folder / "loop");
  EXPECT_EQ(atomicheck({only_one_check, "--json", folder / "loop"}).code, 2);
}

TEST(Outputs, GoogleTestsReportOfARunWithoutAVerdictIsNotGreen) {
  if (space != "openmp" && space != "threads") GTEST_SKIP() << "needs a space of host threads";
  const Folder folder;
  const std::string report = "--gtest_output=xml:" + folder / "r.xml";
  const std::string race = "--filter=^" + space + "/contention/kokkos/fetch_add/int$";
  EXPECT_EQ(atomicheck({race, report, "--kokkos-num-threads=1"}).code, 3);
  EXPECT_THAT(folder.read("r.xml"), ContainsRegex("<failure message=\"[^\"]*NO VERDICT"));
  EXPECT_EQ(atomicheck({only_one_check, report}).code, 0);
  EXPECT_THAT(folder.read("r.xml"), Not(HasSubstr("<failure")));
}

TEST(Outputs, TextStaysText) {
  EXPECT_EQ(detail::printable("größer\x1b[2J\xc2\x9b\n\xff\xed\xa0"),
            "größer [2J \n\uFFFD\uFFFD\uFFFD");
  EXPECT_EQ(detail::with_commas(1234567) + ' ' + detail::with_commas(999), "1,234,567 999");
  EXPECT_THAT(atomicheck({"--\x1b[2J"}).output, HasSubstr("'-- [2J'"));
  EXPECT_EQ(
      detail::replay_command({"a b;c", 7, "soak", true, {"it's.toml"}}, "x/y"),
      R"('a b;c' --filter '^x/y$' --seed 7 --tier soak --strict --known-defects 'it'\''s.toml')");
}

}  // namespace
}  // namespace atomicheck::testing
