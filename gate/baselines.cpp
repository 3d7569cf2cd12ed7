// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Whether each file of the baseline was of any use.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "gate/rules.hpp"

namespace atomicheck::detail::gate {
namespace {

std::string hardware_text(const Run& run) {
  const Environment& own = run.environment;
  std::vector<std::string> parts{own.build_lane, own.architecture, own.emulator,
                                 own.cpu,        own.gpu,          own.gpu_emulator};
  std::erase(parts, "");
  for (const auto& [space, count] : own.threads) parts.push_back(counted(count, space + " thread"));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string why_no_speeds_compare(const Run& baseline, const std::vector<Run>& results) {
  const Run* other_hardware = nullptr;
  for (const Run& run : results) {
    if (!run.is_benchmark) continue;
    if (run.hardware() == baseline.hardware()) {
      return "no result of its toolchain has any of its rows";
    }
    other_hardware = &run;
  }
  if (other_hardware == nullptr) return "the results have no benchmarks";
  return fmt::format(
      "no result is from the same hardware and thread counts\nit has: {}\n{} has: {}",
      hardware_text(baseline), other_hardware->path, hardware_text(*other_hardware));
}

// A result that is the baseline itself, or a copy of it that would stand in for a newer run.
const Run* among_results(const Run& baseline, const std::vector<Run>& results) {
  const auto is_newer_run = [&](const Run& run) {
    return run.is_benchmark == baseline.is_benchmark && run.suite == baseline.suite &&
           run.toolchain() == baseline.toolchain() && run.filter == baseline.filter &&
           run.environment.host == baseline.environment.host &&
           run.environment.rank == baseline.environment.rank &&
           run.environment.started > baseline.environment.started;
  };
  for (const Run& run : results) {
    if (run.digest != baseline.digest) continue;
    std::error_code ignored;
    if (std::filesystem::equivalent(run.path, baseline.path, ignored) ||
        std::any_of(results.begin(), results.end(), is_newer_run)) {
      return &run;
    }
  }
  return nullptr;
}

// Empty if it was compared.
std::string why_not_compared(const Run& baseline, const std::vector<Run>& results,
                             const ComparedCounts& compared) {
  if (const Run* same = among_results(baseline, results))
    return fmt::format("the same run is also among the results, as {}", same->path);
  if (compared.contains(&baseline) && compared.at(&baseline) > 0) return {};
  if (!baseline.ran_something())
    return baseline.complete ? "nothing in it ran" : "it is incomplete, and nothing in it ran";
  if (baseline.is_benchmark && compared.contains(&baseline))
    return "every row is unclear, as it has too few like repetitions or they vary too much";
  if (baseline.is_benchmark) return why_no_speeds_compare(baseline, results);
  return "no result of its lane and architecture ran any of its checks";
}

}  // namespace

Group judge_baselines(const Runs& runs, const ComparedCounts& compared, const Policy& policy,
                      Findings& findings) {
  Group not_compared;
  for (const Run& baseline : runs.baseline) {
    const std::string why = why_not_compared(baseline, runs.current, compared);
    if (why.empty()) continue;
    not_compared.push_back(&baseline);
    findings.add(!policy.allow_uncompared_baseline, Kind::not_compared, baseline.path, why);
  }
  if (runs.baseline.empty()) return not_compared;
  for (const Run& run : runs.current) {
    const auto could_compare = [&](const Run& baseline) {
      return run.is_of_same_kind(baseline) &&
             (run.is_benchmark ? baseline.hardware() == run.hardware()
                               : baseline.platform() == run.platform());
    };
    if (std::any_of(runs.baseline.begin(), runs.baseline.end(), could_compare)) continue;
    findings.note(Kind::no_baseline, run.name(),
                  run.is_benchmark
                      ? "the baseline has no benchmarks from its hardware"
                      : "the baseline has no such checks of its lane and architecture");
  }
  return not_compared;
}

}  // namespace atomicheck::detail::gate
