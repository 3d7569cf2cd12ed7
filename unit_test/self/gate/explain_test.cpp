// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "unit_test/self/gate/gate_files.hpp"

namespace atomicheck::testing {
namespace {

Finished ask(const std::string& words, const std::vector<Json>& files) {
  return GateCall{files, {}, {}, {"--explain", words}}.run_in();
}

// The values and the races of a call such as "add/double" pass on cuda.
Json sound(const std::string& call, std::vector<Json> more = {}) {
  more.push_back(check("cuda/values/kokkos/" + call, "pass"));
  more.push_back(check("cuda/contention/kokkos/" + call, "pass"));
  return results(more);
}

TEST(GateExplain, TakesTheNamesThatPeopleType) {
  expect(ask("Kokkos::atomic_add int64_t Cuda", {sound("add/long")}), 0,
         "add of long on cuda: SAFE");
  expect(ask("complex<double> atomic_fetch_add", {sound("fetch_add/complex_double")}), 0,
         "fetch_add of complex_double on cuda: SAFE");
  expect(ask("max of unsigned long long on cuda", {sound("max/unsigned_long_long")}), 0,
         "max of unsigned_long_long on cuda: SAFE");
  expect(ask("add quad cuda", {sound("add/long")}), 2, "'quad' is not in the suite");
  expect(ask("add int float", {sound("add/long")}), 2, "one of 'int' and 'float'");
  expect(ask("", {sound("add/long")}), 2, "--explain");
}

TEST(GateExplain, TakesTypesAsCompilersSpellThem) {
  using Spelling = std::pair<std::string, std::string>;
  for (const auto& [words, type] : std::vector<Spelling>{
           {"atomic_add short int", "short"},
           {"atomic_add long unsigned int", "unsigned_long"},
           {"short unsigned int add", "unsigned_short"},
           {"long long unsigned int add", "unsigned_long_long"},
           {"signed long long int add", "long_long"},
           {"add signed", "int"},
           {"add char signed", "signed_char"},
           {"add __int128 unsigned", "unsigned_int128"},
           {"add __uint128_t", "unsigned_int128"},
           {"add const volatile long int&", "long"},
           {"Kokkos::atomic_add<long unsigned int>", "unsigned_long"},
           {"Kokkos::atomic_add<Kokkos::complex<double> >()", "complex_double"},
           {"add Kokkos::Experimental::Impl::floating_point_wrapper<__nv_bfloat16>", "bhalf"}}) {
    expect(ask(words, {sound("add/" + type)}), 0, "add of " + type + " on cuda: SAFE");
  }
  expect(ask("add short long", {sound("add/long")}), 2, "one of 'short' and 'long'");
  const Json narrow = with(sound("add/long"), "/environment/architecture", "i386");
  expect(ask("add int64_t", {narrow}), 0, "add of long_long on cuda: NOT CHECKED");
  expect(ask("add size_t", {narrow}), 0, "add of unsigned on cuda");
  expect(ask("add long int", {narrow}), 0, "add of long on cuda: SAFE");
}

TEST(GateExplain, AnInconclusiveCheckGivesItsOwnReason) {
  const Json unread =
      check("cuda/codegen/kokkos/add/int/sm_90", "inconclusive", "the rules cannot follow jmp");
  const Finished finished = ask("add int", {sound("add/int", {unread})});
  expect(finished, 0, "sm_90: the rules cannot follow jmp");
  EXPECT_THAT(finished.output, Not(::testing::ContainsRegex("seldom|idle")));
}

TEST(GateExplain, NeverCallsSafeWhatWasNotChecked) {
  const auto expect_verdict = [](const std::string& words, const Json& file, const char* verdict) {
    const Finished finished = ask(words, {file});
    expect(finished, 0, verdict);
    EXPECT_THAT(finished.output, Not(HasSubstr(": SAFE"))) << words;
  };
  for (const char* words :
       {"add double hip", "add float cuda", "mul double cuda", "view add double"})
    expect_verdict(words, sound("add/double"), "NOT CHECKED");
  expect_verdict("fetch_add double", sound("add/double"), "PARTLY CHECKED");
  const std::string race = "cuda/contention/kokkos/add/double";
  const Json values = check("cuda/values/kokkos/add/double", "pass");
  expect_verdict("add double", results({values}), "PARTLY CHECKED: no race");
  expect_verdict("add double", results({values, check(race, "skipped")}), "PARTLY CHECKED");
  expect_verdict("add double", results({values, check(race, "inconclusive")}), "UNDECIDED");
  expect_verdict("add double", results({values, lost_update(race)}), "NOT SAFE");
  expect_verdict("add double",
                 results({values, lost_update(race, "race-between-operations"),
                          lost_update("cuda/contention/kokkos/mul/double")}),
                 "UNDECIDED");
  expect_verdict("add", sound("add/int", {values}), "PARTLY CHECKED");
  expect_verdict("add", sound("add/int", {check("cuda/values/kokkos/fetch_add/long", "pass")}),
                 "PARTLY CHECKED");
  expect_verdict("add double", benchmarks({{"cost/space:cuda/op:add/type:double", 1}}),
                 "NOT CHECKED");
  expect(ask("add double",
             {sound("add/double"), with(results({values}), "/environment/kokkos_version", "4.1")}),
         0, "PARTLY CHECKED");
}

TEST(GateExplain, NamesTheDefectsAndObservationsThatApply) {
  const Json hang = known_defect("cuda/contention/kokkos/fetch_add/complex_double/divergent",
                                 "divergent-lanes-deadlock", "hang");
  const Finished defective = ask("add complex<double>", {sound("add/complex_double", {hang})});
  expect(defective, 0, "DEFECTIVE in some uses: hangs");
  expect(defective, 0, "to do      Split the value");
  expect(ask("sub double4", {sound("sub/double4", {hang})}), 0, "may apply  divergent-lanes");
  const Json flushed = check("cuda/values/kokkos/add/float/subnormal", "observed", "left 0");
  const Finished observed = ask("add float", {sound("add/float", {hang, flushed})});
  expect(observed, 0, "observed   subnormal: left 0");
  EXPECT_THAT(observed.output, Not(HasSubstr("divergent")));
}

TEST(GateExplain, DrawsOnInstructionsAndBenchmarks) {
  const Json checks = sound("add/long_long");
  expect(ask("add long long", {checks}), 0, "compiled   not recorded");
  const std::string row = "cost/space:cuda/subject:kokkos/op:add/form:op/cell:shared/type:";
  const Finished finished = ask(
      "add long long cuda",
      {checks, results({check("cuda/codegen/kokkos/add/long_long/sm_90", "observed", "cas-loop")}),
       benchmarks({{row + "long_long", 2e6}, {row + "long", 1e9}})});
  for (const char* part : {": SAFE", "cas-loop: a loop around compare-exchange, for add on sm_90",
                           "2.00 M/s on one shared cell", "try the type long: it was up to 500×"}) {
    expect(finished, 0, part);
  }
}

TEST(GateExplain, AdvisesTheFastestPortableStrategyThatWasRight) {
  const std::string row = "reduce/space:cuda/op:sum/type:int/cells:32/strategy:";
  const Json timed = benchmarks(
      {{row + "direct", 1}, {row + "native", 90}, {row + "scatter_atomic", 4}, {row + "tuned", 8}});
  expect(ask("add int", {timed}), 0, "strategy tuned: it was up to 8× as fast (cells: 32)");
  expect(ask("add int", {with(timed, "/benchmarks/43/error_occurred", true)}), 0,
         "strategy scatter_atomic");
}

}  // namespace
}  // namespace atomicheck::testing
