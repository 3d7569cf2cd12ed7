// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <csignal>

#include "atomicheck/results/measurement.hpp"
#include "unit_test/self/programs/atomicheck_program.hpp"

namespace atomicheck::testing {
namespace {

using detail::RowName;

Finished bench(const Words& arguments, Words before = {}) {
  before.insert(before.end(), {program("atomicheck-bench"), "--datatype=int64",
                               "--buffer-size=64KiB", "--benchmark_repetitions=3",
                               "--benchmark_filter=^stream", "--kokkos-num-threads=1"});
  before.insert(before.end(), arguments.begin(), arguments.end());
  return run(before);
}

TEST(Measurements, NamesHaveAxes) {
  const RowName name("reduce/type:int/cells:32");
  EXPECT_EQ(name.kind(), "reduce");
  EXPECT_EQ(name.axis("cells"), "32");
  EXPECT_EQ(name.axis("cell"), "");
  EXPECT_EQ(name.with("type", "long").text(), "reduce/type:long/cells:32");
  EXPECT_EQ(name.with("type", "").with("keys", "zipf").text(), "reduce/cells:32/keys:zipf");
}

TEST(Measurements, ACliffIsOverThreefoldBetweenEquivalents) {
  const std::vector<detail::Cliff> cliffs =
      detail::find_cliffs({{"cost/type:int", {"", {9, 10, 11}, ""}},
                           {"cost/type:long", {"", {4}, ""}},
                           {"cost/type:long_long", {"", {2}, ""}},
                           {"cost/type:double", {"", {0.1}, ""}}});
  ASSERT_EQ(cliffs.size(), 1U);
  EXPECT_EQ(cliffs[0].slow, "cost/type:long_long");
  EXPECT_EQ(cliffs[0].fast_value, "int");
  EXPECT_EQ(cliffs[0].factor, 5);
}

TEST(Bench, TimesTwoBuildsInTurnsForTheGate) {
  const Folder folder;
  const Finished timed =
      bench({"--against", program("atomicheck-bench"), "--json", folder / "b.json"});
  EXPECT_EQ(timed.code, 0) << timed.output;
  const nlohmann::json repetitions = folder.json("b.json")["benchmarks"];
  ASSERT_GE(repetitions.size(), 5U);
  for (const nlohmann::json& repetition : repetitions) {
    EXPECT_GT(repetition.at("bytes_per_second"), 0);
    EXPECT_GT(repetition.at("baseline_per_second"), 0);
  }
  EXPECT_THAT(run({program("atomicheck-gate"), folder / "b.json"}).output,
              HasSubstr("timed in turns with Kokkos"));

  for (const std::string& other : {folder / "absent", program("atomicheck-gate")}) {
    const Finished refused = bench({"--against", other, "--json", folder / "b.json"});
    EXPECT_EQ(refused.code, 2);
    EXPECT_THAT(refused.output, HasSubstr("--against: cannot time '" + other));
    EXPECT_EQ(folder.json("b.json")["context"]["atomicheck_complete"], "false");
  }
}

TEST(Bench, RefusesWhatIsImpossibleAndSaysWhatIsNot) {
  using Usage = std::pair<std::string, std::string>;
  for (const auto& [flag, cause] :
       std::vector<Usage>{{"--datatype=int7", "only int32, int64"},
                          {"--buffer-size=900TiB", "MiB that are free"},
                          {"--buffer-size=0", "from 4 bytes"},
                          {"--buffer-size=lots", "--buffer-size"},
                          {"--op=mul", "none of sum, min"},
                          {"--type=quaternion", "cannot time a sum of quaternion"},
                          {"--keys=random", "none of uniform, zipf"},
                          {"--cells=0", "--cells: give a whole number from 1"},
                          {"--keys-file=/absent/keys", "/absent/keys"},
                          {"--filter=(", "not a regular expression"},
                          {"--block-size=0", "--block-size"},
                          {"--benchmark_nonsense=1", "--benchmark_nonsense"},
                          {"--benchmark_filter=(", "not a regular expression"},
                          {"--benchmark_out=/absent/b.json", "cannot write"}}) {
    const Finished finished = run({program("atomicheck-bench"), flag});
    EXPECT_EQ(finished.code, 2) << flag;
    EXPECT_THAT(finished.output, HasSubstr(cause));
  }
  EXPECT_EQ(run({program("atomicheck-bench"), "--benchmark_filter=no such row"}).code, 3);
}

Finished own_problem(const Words& arguments) {
  Words words{program("atomicheck-bench"), "--type=int32_t", "--benchmark_repetitions=3",
              "--kokkos-num-threads=1"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return run(words);
}

TEST(Bench, EndsTheUsersProblemWithAStrategyAndItsLineOfCode) {
  const Folder folder;
  for (const std::string keys : {"uniform", "zipf", "sorted", "local", "deposit", "assembly"}) {
    const Finished finished =
        own_problem({"--op=max", "--components=3", "--cells=1001", "--items=5e3", "--keys=" + keys,
                     "--json", folder / "b.json"});
    EXPECT_EQ(finished.code, 0) << finished.output;
    EXPECT_THAT(finished.output,
                ::testing::ContainsRegex("\nOn [a-z]+, use [^\n]*:\n  [^\n]*keys[^\n]*;[^\n]*\n$"));
    EXPECT_THAT(folder.read("b.json"),
                HasSubstr("op:max/type:int/keys:" + keys +
                          "/cells:1001/components:3/items:5000/strategy:tuned"));
  }
  EXPECT_EQ(run({program("atomicheck-gate"), folder / "b.json"}).code, 0);
}

TEST(Bench, ReadsKeysAsPeopleSaveThem) {
  const Folder folder;
  for (const char* text : {"3\n0\n7\n", "3\n0\n7", "\xef\xbb\xbf 3\r\n\r\n0\t\r\n+7\r\n",
                           "3\r0\r7\r", "cell id\n3\n0\n7\n", "\"x\"\n\"3\"\n\"0\"\n\"7\"\n",
                           "# keys\n3.000000000000000000e+00\n0.0\n007  # last\n"}) {
    const Finished finished = own_problem({"--keys-file", folder.write("keys", text), "--list"});
    EXPECT_THAT(finished.output, HasSubstr("/keys:file/cells:8/items:3/strategy:direct\n")) << text;
  }
  EXPECT_EQ(own_problem({"--keys-file", folder / "keys", "--cells=20"}).code, 0);
  for (const char* text :
       {"1\r\n-2\r\n", "1\n2.5\n", "1\n2 3\n", "1\nkey\n", "key\ncell\n", "\n,0\n0,3\n",
        "\nNA\n1\n", "\n[3]\n1\n", "1\n4294967296\n", "1\nnan\n"}) {
    const Finished finished = own_problem({"--keys-file", folder.write("keys", text)});
    EXPECT_EQ(finished.code, 2) << text;
    EXPECT_THAT(finished.output, HasSubstr("keys:2: "));
  }
  EXPECT_THAT(own_problem({"--keys-file", folder.write("keys", "\n")}).output, HasSubstr("no key"));
  EXPECT_THAT(own_problem({"--keys-file", folder.write("keys", "9\n"), "--cells=9"}).output,
              HasSubstr("needs 10 cells"));
  EXPECT_EQ(own_problem({"--keys-file", folder / "keys", "--json", folder / "keys"}).code, 2);
  EXPECT_EQ(folder.read("keys"), "9\n");
}

TEST(Bench, SaysWhenTheFirstKeyMayBeAHeader) {
  const Folder folder;
  const auto output_for = [&](const char* text) {
    return own_problem({"--keys-file", folder.write("keys", text), "--list"}).output;
  };
  EXPECT_THAT(output_for("0\n3\n0\n7\n"),
              ContainsRegex("keys:1: '0' counts as a key.*header=False"));
  for (const char* text : {"key\n0\n3\n7\n", "# keys\n0\n3\n7\n", "3\n0\n7\n"})
    EXPECT_THAT(output_for(text),
                ::testing::AllOf(HasSubstr("/items:3/"), Not(HasSubstr("header"))));
  EXPECT_THAT(output_for(",0\n0,3\n"), HasSubstr("index=False"));
}

TEST(Bench, ListsWhatItsFilterSelects) {
  const Finished finished =
      run({program("atomicheck-bench"), "--datatype=double", "--filter", "^stream", "--list"});
  EXPECT_EQ(finished.code, 0);
  EXPECT_THAT(finished.output, HasSubstr("/type:float64\n"));
  EXPECT_THAT(finished.output, Not(HasSubstr("bandwidth")));
}

TEST(Bench, ItsFileHasTheEnvironmentAndPassesTheGate) {
  const Folder folder;
  const std::string file = folder / "b.json";
  ASSERT_EQ(
      run({program("atomicheck-bench"), "--datatype=int64", "--buffer-size=1MiB",
           "--benchmark_repetitions=3", "--benchmark_filter=stream", "--benchmark_out=" + file})
          .code,
      0);
  EXPECT_EQ(folder.json("b.json")["benchmarks"][0]["items_per_launch"], 131072);
  EXPECT_THAT(folder.read("b.json"), HasSubstr("kokkos_version"));
  // With three repetitions on a busy machine, every row may be unclear.
  const Finished gate = run({program("atomicheck-gate"), "--policy",
                             folder.write("policy.toml", "allow_uncompared_baseline = true"),
                             "--baseline", folder.write("a.json", folder.read("b.json")), file});
  EXPECT_EQ(gate.code, 0) << gate.output;
  EXPECT_THAT(gate.output, HasSubstr("0 slower"));
}

TEST(Bench, WritesEachOfGoogleBenchmarksFormats) {
  const Folder folder;
  const std::string out = "--benchmark_out=" + folder / "b";
  ASSERT_EQ(bench({out, "--benchmark_format=json"}, in_shell("\"$@\" >" + folder / "shown")).code,
            0);
  for (const char* name : {"b", "shown"})
    EXPECT_EQ(folder.json(name)["context"]["atomicheck_complete"], "true");
  for (const std::string format : {"csv", "console"}) {
    EXPECT_EQ(bench({out, "--benchmark_out_format=" + format}).code, 0);
    EXPECT_THAT(folder.read("b"), HasSubstr(format == "csv" ? "name,iterations," : " Iterations "));
  }
  const std::string edited = folder.read("b") + "measured on a busy node\n";
  folder.write("b", edited);
  EXPECT_EQ(bench({out}).code, 0);
  EXPECT_EQ(folder.read("b.~1~"), edited);
  EXPECT_FALSE(std::filesystem::exists(folder / "b.~2~"));
}

TEST(Bench, AFailedWriteExitsWithTwo) {
  const Folder folder;
  EXPECT_EQ(bench({"--benchmark_out=/dev/full"}).code, 2);
  EXPECT_EQ(bench({}, in_shell("\"$@\" >/dev/full")).code, 2);
  // Room for the file without rows, and not for the whole.
  EXPECT_EQ(
      bench({"--benchmark_out=" + folder / "b.json"}, in_shell("ulimit -f 3; \"$@\" >/dev/null"))
          .code,
      2);
  EXPECT_EQ(folder.json("b.json")["context"]["atomicheck_complete"], "false");
}

TEST(Bench, ReplacesOnlyItsOwnFilesAndLeavesNoOldOne) {
  const Folder folder;
  EXPECT_EQ(bench({"--benchmark_out=" + folder.write("notes", "text\n")}).code, 2);
  EXPECT_EQ(folder.read("notes"), "text\n");
  EXPECT_EQ(bench({"--benchmark_out=/dev/stdout"}, in_shell("\"$@\" >>" + folder / "notes")).code,
            0);
  EXPECT_THAT(folder.read("notes"), ::testing::AllOf(StartsWith("text\n"), HasSubstr("run_name")));

  ASSERT_EQ(bench({}, {"BENCHMARK_OUT=" + folder / "b.json"}).code, 0);
  EXPECT_EQ(bench({"--json", folder / "b.json", "--list", "--benchmark_filter=("}).code, 2);
  EXPECT_EQ(folder.json("b.json")["context"]["atomicheck_complete"], "true");
  EXPECT_EQ(bench({"--benchmark_out=" + folder / "b.json", "--nonsense"}).code, 2);
  EXPECT_THAT(folder.json("b.json")["context"]["atomicheck_reason"], HasSubstr("--nonsense"));
  EXPECT_EQ(bench({"--kokkos-help"}).code, 0);
}

TEST(Bench, AnInterruptionLeavesAValidIncompleteFile) {
  for (const int signal : {SIGINT, SIGTERM, SIGKILL}) {
    const Folder folder;
    Running running({program("atomicheck-bench"), "--datatype=int64", "--buffer-size=64KiB",
                     "--benchmark_repetitions=5000", "--benchmark_out=" + folder / "b.json"});
    running.await(" rows\n");
    kill(running.pid(), signal);
    EXPECT_EQ(running.finish().code, signal == SIGKILL ? -signal : 128 + signal);
    EXPECT_EQ(folder.json("b.json")["context"]["atomicheck_complete"], "false");
    EXPECT_THAT(folder.read("b.json"), Not(HasSubstr("error_occurred")));
  }
}

}  // namespace
}  // namespace atomicheck::testing
