// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <set>

#include "atomicheck/results/check_spec.hpp"
#include "atomicheck/support/text.hpp"
#include "unit_test/self/gate/gate_files.hpp"

namespace atomicheck::testing {
namespace {

using detail::id_part;

Json kernel_results(const std::string& part, const std::string& outcome = "pass") {
  return with(results({check("openmp/kernel/trace/races/" + part, outcome)}), "/suite",
              "user_kernel");
}

TEST(UsersNames, StayReadable) {
  for (const char* name : {"deposit", "PairLJ::compute", "力", "_a__1"})
    EXPECT_EQ(id_part(name), name);
  EXPECT_THAT(id_part("Deposit<float>"), ::testing::MatchesRegex("Deposit_float~[0-9a-f]{8}"));
  EXPECT_EQ(id_part("-"), "~280c9438");  // FNV-1a, which stored ids rely on
}

TEST(UsersNames, GiveDistinctIdsThatTheGateTakes) {
  std::string wide;
  while (wide.size() < 600) wide += "力";
  const std::vector<std::string> names{"PairLJ::compute",
                                       "PairEAM::compute",
                                       "力",
                                       "圧",
                                       "a b",
                                       "a_b",
                                       "a/b",
                                       "a\nb",
                                       "a\xff",
                                       "a\xfe",
                                       "+",
                                       "",
                                       id_part("a b"),
                                       wide,
                                       "a" + wide,
                                       wide + "a",
                                       std::string(600, 'k'),
                                       std::string(601, 'k')};
  std::set<std::string> parts;
  GateCall call;
  for (const std::string& name : names) {
    const std::string part = id_part(name);
    EXPECT_TRUE(parts.insert(part).second) << part;
    EXPECT_LE(part.size(), 200U);
    EXPECT_EQ(detail::printable(part), part);
    EXPECT_EQ(part.find_first_of("/ \n"), std::string::npos) << part;
    call.current.push_back(kernel_results(part));
  }
  expect_gate(call, 0, "RELEASE");
}

TEST(UsersNames, OneKernelDoesNotStandInForAnother) {
  expect_gate({{kernel_results("PairLJ::compute")}, {kernel_results("PairEAM::compute")}}, 1,
              "PairEAM::compute: pass in the baseline, and now missing");
}

TEST(UsersNames, BaselinesAndWaiversWithFormerIdsStillApply) {
  for (const auto& [name, former] :
       {std::pair<std::string, std::string>{"PairLJ::compute", "compute"},
        {"pack halo (x)", "pack_halo__x"},
        {"md::Sum<md::Tag, 2>", "Sum_md__Tag__2"},
        {"größe", "gr____e"}}) {
    expect_gate({{kernel_results(id_part(name))}, {kernel_results(former)}}, 0, "; compared with");
    expect_gate({{kernel_results(id_part(name), "fail")}, {}, waiver_of(".*/" + former)}, 0,
                "1 waived");
  }
}

}  // namespace
}  // namespace atomicheck::testing
