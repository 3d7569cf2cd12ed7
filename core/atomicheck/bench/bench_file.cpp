// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/bench/bench_file.hpp"

#include "atomicheck/output/json.hpp"
#include "atomicheck/output/results_file.hpp"

namespace atomicheck::detail::bench {

// The context comes first, unless a tool has sorted the keys.
OutputKind benchmarks_kind() {
  return {"a benchmark file", "", {{"atomicheck_environment"}, {"\"items_per_launch\""}}};
}

std::map<std::string, std::string> context_of(const Environment& environment,
                                              const std::string& reason) {
  return {{"atomicheck_format", std::to_string(results_format)},
          {"atomicheck_environment", text_of(environment)},
          {"atomicheck_complete", reason.empty() ? "true" : "false"},
          {"atomicheck_reason", reason}};
}

std::string file_without_rows(const Environment& environment, const std::string& reason) {
  std::map<std::string, std::string> context = context_of(environment, reason);
  context[checksum_key] = blank_checksum;
  return text_of(Json{{"context", context}, {"benchmarks", Json::array()}}) + '\n';
}

}  // namespace atomicheck::detail::bench
