// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// What the comparisons of benchmark rows mean for a release.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "gate/rules.hpp"

namespace atomicheck::detail::gate {
namespace {

using SpeedVerdict = Comparison::Verdict;

std::string ratio_text(double ratio) {
  return ratio < 0.095 ? fmt::format("{:.2g}×", ratio) : fmt::format("{:.2f}×", ratio);
}

void judge_row(const std::string& name, const Comparison& row, const Run* run, const Policy& policy,
               Findings& findings) {
  if (row.verdict == SpeedVerdict::faster) {
    findings.note(Kind::faster, name, row.text(), run);
  } else if (row.verdict == SpeedVerdict::slower && !row.is_control) {
    findings.block_unless_waived(Kind::slower, name, row.text(), run);
  } else if (row.verdict == SpeedVerdict::slower || row.ratio() * policy.least_slowdown <= 1) {
    findings.note(Kind::perhaps_slower, name, row.text(), run);
  }
}

// Only where the policy asks for it, since a slower machine says nothing about Kokkos.
void judge_machine(const BuildComparison& build, const Policy& policy, Findings& findings) {
  std::map<std::string, std::vector<double>> ratios_by_space;
  for (const auto& [name, row] : build.rows)
    ratios_by_space[RowName(name).axis("space")].push_back(row.ratio());
  for (const auto& [space, ratios] : ratios_by_space) {
    if (median(ratios) * policy.machine_slowdown > 1) continue;
    for (const Run* run : build.runs) {
      findings.block_unless_waived(
          Kind::slower_machine, "machine/space:" + space,
          fmt::format("the median of its {} is {} the baseline", counted(ratios.size(), "row"),
                      ratio_text(median(ratios))),
          run);
    }
  }
}

void block_lost_rows(const Runs& runs, Findings& findings) {
  std::map<std::string, std::set<std::string>> rows_by_hardware;
  for (const Run& run : runs.current) {
    if (!run.is_benchmark) continue;
    std::set<std::string>& names = rows_by_hardware[run.hardware()];
    for (const auto& [name, row] : run.rows) {
      if (!row.rates.empty()) names.insert(name);
    }
    const auto is_paired = [](const auto& row) { return !row.second.pairs.empty(); };
    if (run.paired_with && std::ranges::none_of(run.rows, is_paired))
      findings.block(Kind::not_compared, run.path, "the other build timed none of its rows");
    for (const std::string& name : run.lost_rows)
      findings.block_unless_waived(Kind::lost_check, name,
                                   "only the build that it was timed against has it", &run);
  }
  for (const Run& baseline : runs.baseline) {
    if (!baseline.rows.empty() && rows_by_hardware.empty()) {
      findings.block(Kind::lost_check, "benchmarks",
                     "the baseline has them, and the results do not", &baseline);
    }
    const auto now = rows_by_hardware.find(baseline.hardware());
    if (now == rows_by_hardware.end()) continue;
    for (const auto& [name, row] : baseline.rows) {
      if (row.rates.empty() || now->second.contains(name)) continue;
      findings.block_unless_waived(Kind::lost_check, name,
                                   "measured in the baseline, and now missing", &baseline);
    }
  }
}

}  // namespace

std::string rate_text(double rate) {
  constexpr std::array units{"/s", " k/s", " M/s", " G/s", " T/s"};
  std::size_t unit = 0;
  for (; rate >= 999.5 && unit + 1 < units.size(); ++unit) rate /= 1000;
  return fmt::format("{:.{}f}{}", rate, rate >= 99.95 ? 0 : rate >= 9.995 ? 1 : 2, units.at(unit));
}

const char* name_of(SpeedVerdict verdict) {
  constexpr std::array names{"faster", "same", "slower", "unclear"};
  return names.at(static_cast<std::size_t>(verdict));
}

std::string Comparison::text() const {
  std::string change = fmt::format("from {} to {}, {} the baseline", rate_text(before),
                                   rate_text(after), ratio_text(ratio()));
  constexpr double least_worth_telling = 1.1;
  if (is_control) return change + "; it times nothing of Kokkos's";
  if (noise < least_worth_telling) return change;
  return fmt::format("{}; {}{}", change, noise_source,
                     std::isinf(noise)
                         ? ""
                         : ", which can explain " + ratio_text(ratio() < 1 ? 1 / noise : noise));
}

ComparedCounts judge_speed(const Runs& runs, const Comparisons& comparisons, const Policy& policy,
                           Findings& findings) {
  block_lost_rows(runs, findings);
  ComparedCounts compared;
  std::map<SpeedVerdict, int> counts;
  for (const auto& [key, build] : comparisons) {
    judge_machine(build, policy, findings);
    for (const auto& [name, row] : build.rows) {
      ++counts[row.verdict];
      for (const Run* run : build.runs) {
        if (run->rows.contains(name)) judge_row(name, row, run, policy, findings);
      }
      for (const Run* baseline : build.baselines) {
        if (baseline->rows.contains(name))
          compared[baseline] +=
              row.verdict != SpeedVerdict::unclear || row.noise >= policy.least_slowdown ? 1 : 0;
      }
    }
  }
  if (counts.empty()) return compared;
  findings.note(Kind::performance, "",
                fmt::format("{} faster, {} same, {} slower, {} unclear",
                            counts[SpeedVerdict::faster], counts[SpeedVerdict::same],
                            counts[SpeedVerdict::slower], counts[SpeedVerdict::unclear]));
  return compared;
}

}  // namespace atomicheck::detail::gate
