// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// What the gate reads.

#include "unit_test/self/gate/gate_files.hpp"

namespace atomicheck::testing {
namespace {

TEST(GateFiles, ABadResultsFileIsNamedWithItsCause) {
  const Folder folder;
  const std::string good = results({passing}).dump();
  const std::string timed = benchmarks({{"row", 1}}).dump();
  using Bad = std::pair<std::string, std::string>;
  for (const auto& [text, cause] : std::vector<Bad>{
           {"", "unexpected end of input"},
           {good.substr(0, good.size() - 2), "unexpected end of input"},
           {good + std::string(1, '\0') + "more", "zero byte"},
           {replaced(good, R"("verdict":"pass")", R"("verdict":"FAIL")"), "unknown verdict 'FAIL'"},
           {replaced(good, R"("outcome":"pass")", R"("outcome":"\u001b[2J\nRELEASE")"),
            "unknown outcome ' [2J RELEASE'"},
           {replaced(timed, ":0.95,", ":NaN,"), "not a positive number"},
           {"[]", "not a results file"},
           {std::string(100000, '['), "nested more than 16 deep"},
           {std::string(65 << 20, ' '), "limit of 64 MiB"},
           {replaced(good, R"("format":1)", R"("format":2)"), "its format is 2"},
           {replaced(good, "checks", "chekcs"), "'checks' not found"},
           {replaced(good, R"("outcome":"pass")", R"("outcome":"passed")"),
            "unknown outcome 'passed'"},
           {replaced(good, R"("message":"")", R"("message":null)"), "a 'message' is not text"},
           {replaced(good, R"("complete":true)", R"("complete":"no")"), "must be boolean"},
           {replaced(good, R"("rank":0)", R"("rank":-1)"), "'rank' must be below"},
           {replaced(good, passing["id"], ""), "one 'id' is empty"},
           {replaced(timed, "atomicheck_format", "other"), "not from atomicheck-bench"},
           {replaced(timed, ":0.95,", ":0,"), "not a positive number"},
           {replaced(timed, "\"iteration\"", "\"aggregate\""), "only aggregates"},
       }) {
    const Finished finished = run({gate, folder.write("bad.json", text)});
    EXPECT_EQ(finished.code, 2) << cause;
    EXPECT_THAT(finished.output, HasSubstr("bad.json"));
    EXPECT_THAT(finished.output, HasSubstr(cause));
  }
  EXPECT_EQ(run({gate}).code, 2);
  EXPECT_EQ(run({gate, folder.write("saved.json", "\xEF\xBB\xBF" + good + "\r\n")}).code, 0);
}

TEST(GateFiles, AStoredIdMayBeLong) {
  expect_gate({{results({check(other + std::string(600, 'x'), "fail")})}, {}, waiver_of(".*x")}, 0,
              "1 waived");
}

TEST(GateFiles, ABadPolicyIsNamedWithItsLine) {
  const std::string waiver = "[[waiver]]\nchecks = 'x'\n";
  std::string deep_key;
  for (int i = 0; i < 100000; ++i) deep_key += "a.";
  // Each way of going on to a new line inside a value.
  const auto nested = [&](const std::string& open, const std::string& close) {
    std::string text = "a = ";
    for (int i = 0; i < 120; ++i) text += replaced(open, "KEY", deep_key.substr(0, 2 * 990 - 1));
    text += '1';
    for (int i = 0; i < 120; ++i) text += close;
    return text;
  };
  using Bad = std::pair<std::string, std::string>;
  for (const auto& [policy, cause] : std::vector<Bad>{
           {"\nrequire_space = ['cuda']", "policy.toml:2: unknown key 'require_space'"},
           {"require_tier = 'fast'", "the tiers are"},
           {"allow_inconclusive = 1", "must be true or false"},
           {"least_slowdown = nan", "must be above 1"},
           {waiver + "reason = 'r'", "'expires' is missing"},
           {waiver + "expires = 2999-01-01", "'reason' is missing"},
           {waiver + "reason = 'r'\nexpires = 'soon'", "must be a date"},
           {"format = 2", "reads only format = 1"},
           {"# cut off here", "policy.toml: it is empty"},
           {deep_key + "a = 1", "at most 1000 dots"},
           {nested("{KEY = [ # ]}\n", "]}"), "at most 1000 dots"},
           {nested("{b = '''}\n'''', KEY = ", "}"), "at most 1000 dots"},
           {nested("{b = \"\"\"\\\"\"\"}\n\"\"\", KEY = ", "}"), "at most 1000 dots"},
           {"block_known_defects = 1", "must be text in quotes"},
       }) {
    const Finished finished = GateCall{{results({passing})}, {}, policy}.run_in();
    EXPECT_EQ(finished.code, 2) << cause;
    EXPECT_THAT(finished.output, HasSubstr(cause));
  }
  EXPECT_EQ(
      (GateCall{
          {results({passing})}, {}, "\xEF\xBB\xBF# größer\r\nrequire_spaces = ['cuda'] # x\r\n"}
           .run_in()
           .code),
      1);
}

TEST(GateFiles, ReadsTheBareNanOfGoogleBenchmark) {
  Json file = benchmarks({{"NaN -Infinity", 1}});
  file["benchmarks"].push_back(
      {{"run_name", "NaN -Infinity"}, {"run_type", "aggregate"}, {"seconds_per_meeting", "BARE"}});
  const Folder folder;
  const std::string before = folder.write("a.json", benchmarks({{"NaN -Infinity", 1}}).dump());
  for (const char* bare : {"NaN", "-NaN", "Infinity", "-Infinity"}) {
    const std::string now = folder.write("b.json", replaced(file.dump(), "\"BARE\"", bare));
    expect(run({gate, "--baseline", before, now}), 0, "1 same");
  }
}

TEST(GateFiles, AnIncompleteBenchmarkFileBlocksWithItsReason) {
  for (const Json& file : {benchmarks({}), benchmarks({{"row", 1}})}) {
    expect_gate({{with(with(file, "/context/atomicheck_complete", "false"),
                       "/context/atomicheck_reason", "interrupted")}},
                1, "json): interrupted");
  }
}

TEST(GateFiles, ALackOfMemoryIsNamed) {
  const Folder folder;
  const std::string large =
      folder.write("r.json", results({check(other, "pass", std::string(40 << 20, 'x'))}).dump());
  const auto limited = [](const std::string& argument) {
    return run({"sh", "-c", R"(ulimit -v 50000 && exec "$0" "$1")", gate, argument});
  };
  if (limited("--version").code != 0) GTEST_SKIP() << "this build cannot start in 50 MB";
  expect(limited(large), 2, "out of memory");
}

}  // namespace
}  // namespace atomicheck::testing
