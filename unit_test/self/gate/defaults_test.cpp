// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// What must not be a release where no policy says so.

#include "unit_test/self/gate/gate_files.hpp"

namespace atomicheck::testing {
namespace {

Json filtered(const std::string& filter, const std::vector<Json>& checks = {passing}) {
  return with(with(with(results(checks), "/partial", true), "/filter", filter), "/suite_checks", 2);
}

Json compiled_to(const char* kind, const char* outcome = "observed") {
  return results({passing, check("cuda/codegen/kokkos/add/long/sm_90", outcome, kind)});
}

TEST(GateDefaults, AFilteredOrSmokeRunIsNoRelease) {
  const Json smoke = with(results({passing}), "/environment/tier", "smoke");
  for (const Json& sample :
       {filtered("add/int"), filtered(""), filtered("^openmp/$"), filtered("^openmp/(?!memory)"),
        of_first_version(filtered("add")), smoke}) {
    expect_gate({{sample}}, 1, "BLOCKS: partial run (1)");
    expect_gate({{sample}, {}, {}, {"--allow-partial"}}, 0, "RELEASE");
    expect_gate({{sample, with(results({passing}), "/environment/compiler", "Clang")}}, 1,
                "partial run");
    expect_gate({{sample, results({passing})}}, 0, "RELEASE");
  }
  expect_gate({{filtered("add/int")}}, 1, "1 of 2 checks, by the filter add/int\n");
  expect_gate({{smoke}, {}, "require_tier = 'smoke'"}, 0, "RELEASE");
  expect_gate({{filtered("add"), filtered("min", {check(other, "pass")})}}, 0, "RELEASE");
}

TEST(GateDefaults, AFilterMayChooseWholeSpacesIfTheDeviceIsAmongThem) {
  const auto on_gpu = [](const std::string& filter, const std::vector<Json>& checks) {
    return GateCall{{with(with(filtered(filter, checks), "/suite_checks", 9),
                          "/environment/kokkos_devices", "CUDA;OPENMP")}};
  };
  const Json device = check("cuda/values/kokkos/add/int", "pass");
  expect_gate(on_gpu("^cuda/", {device}), 0, "partial: 1 of 9 checks");
  expect_gate(on_gpu("^(cuda|openmp)/", {device, passing}), 0, "RELEASE");
  expect_gate(on_gpu("^openmp/", {passing}), 1, "left out checks on cuda");
  expect_gate(on_gpu("^cuda/|add/int", {device, passing}), 1, "left out checks on openmp");
}

TEST(GateDefaults, AFallToALoopOrALockBlocks) {
  expect_gate({{compiled_to("cas-loop")}, {compiled_to("native")}}, 1, "BLOCKS: slow path");
  expect_gate({{compiled_to("lock")}, {compiled_to("cas-loop")}}, 1, "BLOCKS: slow path");
  expect_gate({{compiled_to("lock")}, {compiled_to("native")}, "block_slow_paths = false"}, 0,
              "note: slow path");
  expect_gate({{compiled_to("native")}, {compiled_to("lock")}}, 0, "changed behaviour");
  expect_gate({{compiled_to("libatomic")}, {compiled_to("lock")}}, 0, "changed behaviour");
  expect_gate({{compiled_to("unread", "skipped")}, {compiled_to("native")}}, 1, "lost check (1)");
}

TEST(GateDefaults, ACheckThatHeldAndNowShowsAKnownDefectBlocks) {
  const Json now = results({passing, known_defect(other, "ours", "crash")});
  const Json held = results({passing, check(other, "pass")});
  expect_gate({{now}, {held}}, 1,
              "new defect (1)\n  " + other + ": it held in the baseline, and now shows ours");
  expect_gate({{now}, {with(held, "/checks/1/defect", "ours")}}, 0, "changed behaviour");
  expect_gate({{now}, {now}}, 0, "RELEASE");
  expect_gate({{now}, {results({passing})}}, 0, "RELEASE");
}

TEST(GateDefaults, EachBuildIsHeldToItsOwnBaseline) {
  const auto of_kokkos = [](const char* version, const Json& file) {
    return with(file, "/environment/kokkos_version", version);
  };
  for (const auto& [good, bad] :
       {std::pair(compiled_to("native"), compiled_to("lock")),
        std::pair(results({passing, check(other, "pass")}),
                  results({passing, known_defect(other, "ours", "crash")}))}) {
    const std::vector<Json> both{of_kokkos("4.7", good), of_kokkos("5.0", bad)};
    expect_gate({both, both}, 0, "RELEASE");
    expect_gate({both, {both[0]}}, 1, "BLOCKED: 1 reason");
    expect_gate({{of_kokkos("4.7", bad), both[1]}, both}, 1, "BLOCKED: 1 reason");
  }
}

TEST(GateDefaults, AFailureIsNotMendedByLeavingItOut) {
  const Json before = results({passing, check(other, "fail")});
  expect_gate({{results({passing, check(other, "skipped")})}, {before}}, 1,
              "fail in the baseline, and now skipped");
  expect_gate({{results({passing, check(other, "pass")})}, {before}}, 0, "RELEASE");
}

TEST(GateDefaults, AMisspeltDefectInThePolicyBlocks) {
  const std::string policy = "block_known_defects = ['view-modulo-is-xro']";
  expect_gate({{results({passing})}, {}, policy}, 1, "BLOCKS: unknown defect");
  expect_gate({{with(results({passing}), "/defect_files", {"site.toml"})}, {}, policy}, 0,
              "note: unknown defect");
}

TEST(GateDefaults, AClearFallBlocksWhereNoTestCanConfirmIt) {
  // Two repetitions of "a", whose threads took so long to meet.
  const auto twice = [](double rate, double meeting) {
    Json file = benchmarks({{"a", rate}, {"peer", 10}});
    Json& rows = file["benchmarks"];
    rows.erase(rows.begin() + 2, rows.begin() + 11);
    for (int i = 0; i < 2; ++i) rows[i]["seconds_per_meeting"] = meeting;
    return file;
  };
  expect_gate({{twice(2, 70e-9)}, {twice(8, 70e-9)}}, 1, "BLOCKS: slower (1)");
  expect_gate({{with(twice(2, 70e-9), "/benchmarks/0/items_per_second", 4.9)}, {twice(8, 70e-9)}},
              0, "0 slower");
  expect_gate({{twice(2, 280e-9)}, {twice(8, 70e-9)}}, 0, "0 slower, 1 unclear");
  expect_gate({{twice(0.1, 280e-9)}, {twice(8, 70e-9)}}, 1, "BLOCKS: slower (1)");
}

}  // namespace
}  // namespace atomicheck::testing
