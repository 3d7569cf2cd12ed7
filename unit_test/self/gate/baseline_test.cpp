// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// What counts as a baseline, and as having been compared with one.

#include "unit_test/self/gate/gate_files.hpp"

namespace atomicheck::testing {
namespace {

TEST(GateBaseline, BlocksOnAPassThatWasLost) {
  const Json before = results({passing, check(other, "pass")});
  expect_gate({{before}, {before}}, 0, "RELEASE");
  expect_gate({{results({passing})}, {before}}, 1,
              other + ": pass in the baseline, and now missing");
  expect_gate({{results({passing, check(other, "skipped", "gone")})}, {before}}, 1,
              "now skipped: gone");
  expect_gate({{results({passing}), with(before, "/environment/compiler", "Clang")}, {before}}, 1,
              "lost check");
  expect_gate({{with(before, "/environment/lane", "arm64")}, {before}}, 1, "lost check (2)");
}

TEST(GateBaseline, OneThatCouldNotBeComparedBlocksUnlessThePolicyAllowsIt) {
  const Json now = benchmarks({{"peer", 10}, {"a", 8}});
  detail::Environment elsewhere = some_environment();
  elsewhere.cpu = "another";
  const Json stopped = with(benchmarks({}), "/context/atomicheck_complete", "false");
  Json once = now;
  once["benchmarks"] = {now["benchmarks"][0], now["benchmarks"][11]};
  using Case = std::pair<Json, std::string>;
  for (const auto& [baseline, cause] : std::vector<Case>{
           {benchmarks({{"peer", 10}, {"a", 8}}, elsewhere), "it has: another"},
           {stopped, "it is incomplete, and nothing in it ran"},
           {with(results({}), "/complete", false), "it is incomplete, and nothing in it ran"},
           {results({check(other, "observed")}), "ran any of its checks"},
           {benchmarks({}), "nothing in it ran"},
           {once, "every row is unclear"}}) {
    GateCall call{{results({passing}), now}, {baseline}};
    expect_gate(call, 1, cause);
    call.policy = "allow_uncompared_baseline = true";
    expect_gate(call, 0, "1 baseline not compared; not compared with /");
  }
}

TEST(GateBaseline, BenchmarksAloneMayBeTheBaselineBesideAFileOfChecks) {
  const Json timed = benchmarks({{"peer", 10}, {"a", 8}});
  expect_gate({{results({passing}), timed}, {timed}}, 0,
              "1 file without a baseline; compared with /");
}

// Two earlier runs in old/, and a slower one in new/.
struct OldAndNew : Folder {
  OldAndNew() {
    for (const char* name : {"old/node", "new/.hidden", "empty"})
      std::filesystem::create_directories(*this / name);
    write("old/a.json", benchmarks({{"peer", 10}, {"a", 8}}).dump());
    write("old/node/b.json", benchmarks({{"peer", 10}, {"a", 8.1}}).dump());
    write("new/a.json", benchmarks({{"peer", 10}, {"a", 2}}).dump());
    write("new/.hidden/other.json", "{");
    write("new/job.log", "not JSON");
  }
};

TEST(GateBaseline, AFolderStandsForItsFiles) {
  const OldAndNew folder;
  const Finished finished =
      run({gate, "--baseline", folder / "old", folder / "new", folder / "new/a.json"});
  expect(finished, 1, "BLOCKED: 1 reason; 1 file");
  expect(finished, 1, "compared with " + folder / "old/a.json, " + folder / "old/node/b.json\n");
  expect(run({gate, "--baseline", folder / "old", folder / ""}), 1, "BLOCKED: 1 reason; 1 file");
  expect(run({gate, "--baseline", folder / "empty", folder / "new"}), 2, "holds no *.json file");
  expect(run({gate, folder / "empty"}), 2, "holds no *.json file");
}

TEST(GateBaseline, ItIsNotTakenForAResult) {
  const OldAndNew folder;
  const std::string first = folder / "old/a.json";
  const std::string second = folder / "old/node/b.json";
  const std::string slower = folder / "new/a.json";
  expect(run({gate, "--baseline", first, second, slower}), 2, "b.json' looks like a baseline");
  expect(run({gate, slower, "--baseline", first, second}), 2, "b.json' looks like a baseline");
  expect(run({gate, "--baseline", first, "--", second, slower}), 0, "2 files");
  expect(run({gate, "--baseline", first, slower, first}), 1, "also among the results");
  expect(run({gate, "--baseline", first, first}), 1, "also among the results");

  const Json earlier = with(results({passing, check(other, "pass")}), "/environment/started",
                            "2026-01-01T00:00:00Z");
  const Json later = with(results({passing}), "/environment/started", "2026-02-01T00:00:00Z");
  expect_gate({{later, earlier}, {earlier}}, 1, "also among the results");
}

TEST(GateBaseline, ResultsMayFollowItUnlessOnePatternCouldHaveNamedBoth) {
  const Folder folder;
  const auto judge = [&](const std::vector<std::string>& names) {
    std::vector<std::string> command{gate, "--baseline"};
    for (const std::string& name : names) {
      const Json file = with(results({passing}), "/environment/host", name);
      command.push_back(folder.write(name, file.dump()));
    }
    return run(command);
  };
  expect(judge({"run-old.json", "run-new.json"}), 0, "1 file");
  expect(judge({"old.json", "checks.json", "bench.json"}), 0, "2 files");
  expect(judge({"run-old.json", "run-new-0.json", "run-new-1.json"}), 0, "2 files");
  expect(judge({"old-0.json", "old-1.json", "new.json"}), 2, "looks like a baseline");
}

}  // namespace
}  // namespace atomicheck::testing
