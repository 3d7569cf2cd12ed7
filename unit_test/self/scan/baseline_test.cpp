// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// What the gate makes of two scans.

#include "unit_test/self/scan/scan_fixture.hpp"

namespace atomicheck::testing {
namespace {

class ScanBaseline : public Scan {
 protected:
  // Returns the results file.
  std::string scanned(const std::string& source,
                      const std::vector<std::string>& flags = {"-shared"}) {
    std::string results = folder / (std::to_string(++files_) + ".json");
    const Finished finished = scan({compile("code", source, flags), "--json", results});
    EXPECT_EQ(finished.code, 0) << finished.output;
    return results;
  }

  static Finished gate(const std::string& baseline, const std::string& results) {
    return run({program("atomicheck-gate"), "--baseline", baseline, results});
  }

  const std::string plain = "void tally(long* cell, long x) { *cell += x; }";
  const std::vector<std::string> stripped{"-shared", "-fvisibility=hidden", "-fopenmp", "-s"};

 private:
  int files_ = 0;
};

std::string omp_atomic(const std::string& type) {
  return "void tally(" + type + "* cell) {\n#pragma omp atomic\n*cell += 2; }";
}

TEST_F(ScanBaseline, BlocksAnAtomicThatHasFallenAndNotOneThatHasRisen) {
  const std::string fast = scanned(native);
  const std::string slow = scanned(loop);
  expect(gate(fast, slow), 1, "host/scan/tally/add/64/x86_64");
  expect(gate(fast, slow), 1, "now: cas-loop");
  expect(gate(slow, fast), 0, "RELEASE");
}

TEST_F(ScanBaseline, BlocksAFallToALockOfOpenMp) {
  for (const auto& flags : {std::vector<std::string>{"-c", "-fopenmp"}, {"-shared", "-fopenmp"}})
    expect(gate(scanned(omp_atomic("long"), flags), scanned(omp_atomic("long double"), flags)), 1,
           "now: lock");
}

TEST_F(ScanBaseline, BlocksAFallBesideAnAtomicThatWasAsSlowAlready) {
  const std::string parts =
      "namespace { inline namespace fast { " + native + " } namespace slow { " + loop + " } }";
  const auto both = [&](const std::string& second) {
    return scanned(parts + "void step(long* a, long* b, long x) { slow::tally(a, x); " + second +
                   "::tally(b, x); }");
  };
  expect(gate(both("fast"), both("slow")), 1, "was: 1 native, 1 cas-loop, 0 lock");
}

TEST_F(ScanBaseline, BlocksAFallBetweenStrippedFiles) {
  const std::string locked = "namespace other { " + omp_atomic("long double") + " }";
  const std::string before = scanned(locked + omp_atomic("long"), stripped);
  expect(gate(before, scanned(locked + omp_atomic("long double"), stripped)), 1, "slow path");
  expect(gate(before, scanned(locked + omp_atomic("long"), stripped)), 0,
         "1 stripped scan not compared in full");
}

TEST_F(ScanBaseline, BlocksIfOnlyOneSideIsStripped) {
  const std::string named = scanned(native);
  const std::string nameless = scanned(native, stripped);
  expect(gate(named, nameless), 1, "only the new scan is of a stripped file");
  expect(gate(nameless, named), 1, "only the baseline is of a stripped file");
}

TEST_F(ScanBaseline, ReportsAPlainAddThatHasBecomeAtomic) {
  const Finished finished = gate(scanned(plain), scanned(loop));
  expect(finished, 0, "cas-loop in tally, which had no atomic in the baseline");
  expect(finished, 0, "1 new atomic");
}

TEST_F(ScanBaseline, KeepsKernelsApartWhoseNamesLookAlike) {
  const auto two = [&](const std::string& first, const std::string& second) {
    return scanned("namespace 力 { " + first + " } namespace 圧 { " + second + " }");
  };
  expect(gate(two(native, loop), two(loop, native)), 1, "host/scan/力::tally/add/64/x86_64");
}

TEST_F(ScanBaseline, ComparesWithTheIdsOfVersion02) {
  const std::string fast = scanned("namespace md { " + native + " }");
  nlohmann::json stored = folder.json("1.json");
  for (auto& check : stored["checks"]) {
    std::string id = check["id"];
    if (id.find("md::") == std::string::npos) continue;
    check["id"] = id.replace(id.find("::"), 2, "_");
    check["facts"] = {{"kernel", "md::tally"}};
    for (const char* later : {"space", "family", "subject", "call", "type", "variant", "operation"})
      check.erase(later);
  }
  const std::string baseline = folder.write("stored.json", stored.dump());
  expect(gate(baseline, fast), 0, "RELEASE");
  EXPECT_THAT(gate(baseline, fast).output, Not(HasSubstr("tally")));
  const std::string slow = scanned("namespace md { " + loop + " }");
  expect(gate(baseline, slow), 1, "now: cas-loop");
  const std::string policy =
      folder.write("policy.toml",
                   "format = 1\n[[waiver]]\nchecks = 'host/scan/md_tally/.*'\nreason = "
                   "'r'\nexpires = 2999-01-01");
  expect(run({program("atomicheck-gate"), "--policy", policy, "--baseline", baseline, slow}), 0,
         "2 waived");
}

}  // namespace
}  // namespace atomicheck::testing
