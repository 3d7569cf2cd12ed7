// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace atomicheck::detail::bench {

// Keeps what Google Benchmark reports, to be written afterwards: a report begins with its context,
// which says whether the run was completed.
class Recorder : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& context) override;
  void ReportRuns(const std::vector<Run>& runs) override;

  void drop_if(const std::function<bool(const Run&)>& is_unwanted);
  // Does nothing if no row was started.
  void replay(benchmark::BenchmarkReporter& reporter) const;
  // In one of Google Benchmark's formats: "json", "console" or "csv".
  std::string text(const std::string& format) const;

 private:
  std::optional<Context> context_;
  std::vector<std::vector<Run>> reports_;
};

}  // namespace atomicheck::detail::bench
