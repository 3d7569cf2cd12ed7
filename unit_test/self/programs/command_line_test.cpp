// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <algorithm>

#include "atomicheck/support/text.hpp"
#include "unit_test/self/programs/atomicheck_program.hpp"

namespace atomicheck::testing {
namespace {

TEST(CommandLine, AFilterThatMatchesNothingGetsAHint) {
  const Finished finished =
      atomicheck({"--list", "--filter", "complex<double> Kokkos::atomic_add"});
  EXPECT_EQ(finished.code, 3);
  EXPECT_THAT(finished.output, HasSubstr(R"(try --filter '\badd\b.*\bcomplex_double\b')"));
}

TEST(CommandLine, WritesAReproducerForAKnownDefect) {
  const Folder folder;
  EXPECT_EQ(atomicheck({only_one_check, "--reproducers", folder.write("file", "") + "/r"}).code, 2);
  const std::string filter = "--filter=values/desul/compare_exchange_strong/double$";
  EXPECT_THAT(atomicheck({filter, "--reproducers", folder / "r"}).output,
              HasSubstr("workaround: "));
  const std::string own = "r/defect-strong-compare-exchange-misreports/";
  EXPECT_THAT(folder.read(own + "README.md"),
              HasSubstr("Workaround: Call atomic_compare_exchange"));
  EXPECT_THAT(folder.read(own + "reproducer.cpp"), HasSubstr("atomic_compare_exchange_strong("));
}

TEST(CommandLine, PassesAndWritesItsResults) {
  const Folder folder;
  const Finished run = atomicheck({"--filter", '^' + one_check + '$', "--seed",
                                   "18446744073709551615", "--json", folder / "é r.json"});
  EXPECT_EQ(run.code, 0);
  EXPECT_THAT(run.output, HasSubstr("PASS: 1 pass, 0 fail, 0 inconclusive"));
  const nlohmann::json results = folder.json("é r.json");
  EXPECT_EQ(results["format"], 1);
  EXPECT_EQ(results["complete"], true);
  EXPECT_EQ(results["environment"]["seed"], 18446744073709551615U);
  for (const char* field : {"kokkos_version", "compiler", "cpu", "host"}) {
    EXPECT_NE(results["environment"].at(field), "") << field;
  }
  ASSERT_EQ(results["checks"].size(), 1U);
  EXPECT_EQ(results["checks"][0]["id"], one_check);
  EXPECT_EQ(results["checks"][0]["outcome"], "pass");
}

TEST(CommandLine, ListsEachIdOnceAndFitForAFilter) {
  std::istringstream lines(atomicheck({"--list"}).output);
  std::vector<std::string> ids{std::istream_iterator<std::string>(lines), {}};
  EXPECT_THAT(ids, ::testing::Contains(one_check));
  EXPECT_THAT(ids, ::testing::Each(::testing::MatchesRegex("([a-z0-9_]+/){4,}[a-z0-9_]+")));
  std::sort(ids.begin(), ids.end());
  EXPECT_EQ(std::adjacent_find(ids.begin(), ids.end()), ids.end());
}

TEST(CommandLine, BadUsageNamesItsCause) {
  const Folder folder;
  using Usage = std::pair<std::vector<std::string>, std::string>;
  for (const auto& [arguments, cause] : std::vector<Usage>{
           {{"--tier", "fast"}, "--tier"},
           {{"--seed", "-1"}, "--seed"},
           {{"--seed", "18446744073709551616"}, "--seed"},
           {{"--filter", "("}, "not a regular expression"},
           {{"--filter", std::string(5000, 'a')}, "longer than 4096"},
           {{"--timeout", "0"}, "--timeout"},
           {{"--timeout", "nan"}, "--timeout"},
           {{"--jsno", "r.json"}, "--jsno"},
           {{"--gtest_nonsense"}, "--gtest_nonsense"},
           {{"--kokkos-nonsense"}, "--kokkos-nonsense"},
           {{"--kokkos-nonsense", "--in-process"}, "--kokkos-nonsense"},
           {{"--kokkos-num-threads=x"}, "--kokkos-num-threads=x"},
           {{"--known-defects", folder / "absent.toml"}, "absent.toml"},
           {{"--json", folder / "absent/r.json"}, "cannot write"},
           {{"--json", folder / ""}, "not a regular file"},
       }) {
    const Finished run = atomicheck(arguments);
    EXPECT_EQ(run.code, 2) << arguments[0];
    EXPECT_THAT(run.output, HasSubstr(cause));
    EXPECT_THAT(run.output, Not(HasSubstr("0 fail"))) << "it must be refused before the run";
  }
}

TEST(CommandLine, NothingRanIsNoPass) {
  EXPECT_EQ(atomicheck({"--filter", "no such check"}).code, 3);
  EXPECT_EQ(atomicheck({"--filter", "no such check", "--list"}).code, 3);
  EXPECT_EQ(atomicheck({"--gtest_filter=NoSuchTest"}).code, 3);
}

TEST(CommandLine, GoogleTestsFlagsWork) {
  const Folder folder;
  const Finished run =
      atomicheck({"--gtest_filter=" + space + "/values.kokkos/fetch_min/int:" + space +
                      "/values.kokkos/add/int",
                  "--gtest_repeat=2", "--gtest_output=xml:" + folder / "r.xml"});
  EXPECT_EQ(run.code, 0);
  EXPECT_THAT(run.output, HasSubstr("PASS: 2 pass"));
  EXPECT_THAT(folder.read("r.xml"), HasSubstr("kokkos/fetch_min/int"));
}

TEST(CommandLine, VariablesLeftFromOtherTestsLeaveNoCheckOut) {
  for (const Words& variables : {Words{"GTEST_FILTER=*min*"},
                                 {"TESTBRIDGE_TEST_ONLY=*min*"},
                                 {"GTEST_TOTAL_SHARDS=2", "GTEST_SHARD_INDEX=0"},
                                 {"GTEST_TOTAL_SHARDS=2"}}) {
    const Finished run =
        atomicheck({"--filter=^" + space + "/values/kokkos/fetch_(min|max)/int$"}, variables);
    EXPECT_EQ(run.code, 0);
    EXPECT_THAT(run.output, HasSubstr(" is ignored"));
    EXPECT_THAT(last_line(run.output), StartsWith("PARTIAL PASS: 2 pass"));
  }
}

TEST(CommandLine, HelpGivesThePurposeAndAnExample) {
  const std::string help = atomicheck({"--help"}).output;
  EXPECT_THAT(help, HasSubstr("Checks the atomic operations"));
  EXPECT_THAT(help, HasSubstr("Example: atomicheck --tier smoke"));
  EXPECT_THAT(help, HasSubstr("--gtest_*"));
}

TEST(CommandLine, KokkosGivesItsHelp) {
  const Finished run = atomicheck({"--kokkos-help"});
  EXPECT_EQ(run.code, 0);
  EXPECT_THAT(run.output, HasSubstr("--kokkos-num-threads"));
  EXPECT_THAT(run.output, Not(HasSubstr("cannot start")));
}

TEST(CommandLine, RunsInProcess) {
  EXPECT_THAT(atomicheck({"--in-process", "--filter", one_check + '$'}).output,
              HasSubstr("PASS: 1 pass"));
}

TEST(CommandLine, OneThreadIsInconclusive) {
  if (space != "openmp" && space != "threads") GTEST_SKIP() << "needs a parallel host backend";
  const std::vector<std::string> arguments{"--kokkos-num-threads=1", "--filter",
                                           '^' + space + "/.*kokkos/fetch_add/int$"};
  const Finished run = atomicheck(arguments);
  EXPECT_EQ(run.code, 3);
  EXPECT_THAT(run.output, HasSubstr(": 1 pass, 0 fail, 1 inconclusive"));
  EXPECT_THAT(run.output, HasSubstr("threads never met on " + space));
  EXPECT_THAT(run.output, HasSubstr("There can be no pass: races on " + space + " need two"));
  EXPECT_EQ(atomicheck({arguments[0], arguments[1], arguments[2], "--strict"}).code, 1);
}

}  // namespace
}  // namespace atomicheck::testing
