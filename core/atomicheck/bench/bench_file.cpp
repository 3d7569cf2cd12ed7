// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/bench/bench_file.hpp"

#include "atomicheck/output/json.hpp"
#include "atomicheck/output/results_file.hpp"
#include "atomicheck/support/own_files.hpp"

namespace atomicheck::detail::bench {

// The context comes first, unless a tool has sorted the keys.
bool is_benchmark_file(std::string_view start) {
  return start.find("atomicheck_environment") != std::string_view::npos ||
         start.find("\"items_per_launch\"") != std::string_view::npos;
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
