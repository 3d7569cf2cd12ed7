// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/bench/recorder.hpp"

#include <cmath>
#include <memory>
#include <sstream>

namespace atomicheck::detail::bench {
namespace {

// Up to 1.8.3, the coefficient of variation of values that are all 0 is 0 / 0, and is written as a
// bare NaN, which is no JSON. Later versions give 0.
void make_finite(double& value) {
  if (!std::isfinite(value)) value = 0;
}

std::unique_ptr<benchmark::BenchmarkReporter> reporter_of(const std::string& format) {
  if (format == "console") {
    return std::make_unique<benchmark::ConsoleReporter>(benchmark::ConsoleReporter::OO_None);
  }
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
  if (format == "csv")
    return std::unique_ptr<benchmark::BenchmarkReporter>(new benchmark::CSVReporter);
#pragma GCC diagnostic pop
  return std::make_unique<benchmark::JSONReporter>();
}

}  // namespace

bool Recorder::ReportContext(const Context& context) {
  context_.emplace(context);
  return true;
}

void Recorder::ReportRuns(const std::vector<Run>& runs) {
  for (Run& run : reports_.emplace_back(runs)) {
    make_finite(run.real_accumulated_time);
    make_finite(run.cpu_accumulated_time);
    for (auto& [name, counter] : run.counters) make_finite(counter.value);
  }
}

void Recorder::drop_if(const std::function<bool(const Run&)>& is_unwanted) {
  for (std::vector<Run>& runs : reports_) std::erase_if(runs, is_unwanted);
}

void Recorder::replay(benchmark::BenchmarkReporter& reporter) const {
  if (!context_) return;
  reporter.ReportContext(*context_);
  for (const std::vector<Run>& runs : reports_) {
    if (!runs.empty()) reporter.ReportRuns(runs);
  }
  reporter.Finalize();
}

std::string Recorder::text(const std::string& format) const {
  std::ostringstream text;
  text.exceptions(std::ios::badbit);  // or a lack of memory would only cut it short
  const std::unique_ptr<benchmark::BenchmarkReporter> reporter = reporter_of(format);
  reporter->SetOutputStream(&text);
  reporter->SetErrorStream(&text);
  replay(*reporter);
  return text.str();
}

}  // namespace atomicheck::detail::bench
