// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Holds atomicheck-scan to the atomics that sample.cpp is known to have. ATOMICHECK_SAMPLE may name
// another build of it, and ATOMICHECK_SAMPLE_TARGET that build's target.

#include <gmock/gmock.h>

#include <cstdlib>
#include <map>

#include "unit_test/self/program.hpp"

namespace atomicheck::testing {
namespace {

using Classes = std::map<std::string, std::string>;  // by kernel, operation and width

std::string variable_or(const char* name, const std::string& otherwise) {
  return std::getenv(name) != nullptr ? std::getenv(name) : otherwise;
}

Classes expected_for(const std::string& target) {
  const bool is_cuda = target.ends_with("_90");
  const bool is_amd = target.starts_with("gfx");
  const auto native_if = [](bool holds) { return holds ? "native" : "cas-loop"; };
  return {
      {"sample::Claim/compare_exchange/32", "native"},
      {"sample::CountInThirdCell/add/32", "native"},
      {"sample::CountKeys/add/32", "native"},
      {is_amd ? "sample::Greatest/max/64" : "sample::Greatest/min_or_max/64", native_if(is_amd)},
      {"sample::LastOneOut/add/32", "native"},
      {"sample::Link/exchange/32", "native"},
      {"sample::Mixed/add/32", "native"},
      {"sample::Mixed/mul/64", "cas-loop"},
      {"sample::Probe/compare_exchange/32", "native"},
      {"sample::Product/mul/32", "cas-loop"},
      {"sample::SetFlags/or/32", "native"},
      {"sample::SumDouble/add/64", native_if(is_cuda || is_amd)},
      {"sample::SumFloat/add/32", native_if(is_cuda)},
      {"sample::SumLong/add/64", "native"},
      {"sample::SumLongLong/add/64", native_if(!is_cuda)},
      {"sample::SumTriple/add/192", "lock"},
      {"sample::deposit::_lambda_1/add/64", "native"}};
}

TEST(ScanSample, ClassifiesEveryKernelAndListsNoOther) {
  const std::string target = variable_or("ATOMICHECK_SAMPLE_TARGET", "x86_64");
  const Folder folder;
  const Finished scan = run({program("atomicheck-scan"),
                             variable_or("ATOMICHECK_SAMPLE", program("atomicheck-scan-sample")),
                             "--json", folder / "r.json"});
  ASSERT_EQ(scan.code, 0) << scan.output;
  Classes found;
  const nlohmann::json results = folder.json("r.json");
  for (const auto& check : results["checks"]) {
    const std::string id = check["id"];
    const std::size_t start = id.find("/scan/") + 6;
    if (check.contains("facts") && id.find("/all/all/") == std::string::npos) {
      EXPECT_TRUE(id.ends_with('/' + target)) << id;
      std::string kind = id.substr(start, id.rfind('/') - start);
      if (const std::size_t hash = kind.find('~'); hash != std::string::npos) kind.erase(hash, 9);
      found[kind] = check["message"];
    }
  }
  EXPECT_THAT(found, ::testing::ContainerEq(expected_for(target)));
  EXPECT_THAT(scan.output, ::testing::ContainsRegex(
                               "^sample::SumTriple [^\n]*\n  lock [^\n]*sample.cpp:[0-9]+\n"));
  EXPECT_EQ(scan.output.find("do nothing in fine-grained memory") != std::string::npos,
            target == "gfx90a");
}

}  // namespace
}  // namespace atomicheck::testing
