// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The race checker's kernels and findings against those of the baseline. A kernel has either a
// check of its own or its findings, so ids come and go as its faults do.

#include <algorithm>
#include <set>

#include "gate/rules.hpp"

namespace atomicheck::detail::gate {
namespace {

bool is_finding(const CheckSpec& spec) { return spec.subject != "kernel"; }

// What may tell the kernel of a check: its label, and the name in its id.
std::set<std::string> kernel_names(const Entry& check) {
  std::set<std::string> names{check.spec.space + '/' + check.spec.call};
  if (const std::string label = fact(check.result, "kernel"); !label.empty())
    names.insert(check.spec.space + '/' + id_part(label));
  return names;
}

// The files of all ranks together.
struct RaceChecks {
  std::set<std::string> ids;
  std::set<std::string> checked_kernels;

  void add(const Run& run) {
    for (const StoredEntry* check : run.checks) {
      ids.insert(check->id);
      if (check->result.outcome != Outcome::inconclusive)
        checked_kernels.merge(kernel_names(*check));
    }
  }
  bool has_checked(const std::set<std::string>& names) const {
    return std::any_of(names.begin(), names.end(),
                       [&](const std::string& name) { return checked_kernels.contains(name); });
  }
};

std::size_t compare_kernels(const Run& baseline, const RaceChecks& now, Findings& findings) {
  std::size_t compared = 0;
  for (const StoredEntry* check : baseline.checks) {
    const bool was_checked = now.has_checked(kernel_names(*check));
    if (now.ids.contains(check->id) || (was_checked && !is_finding(check->spec))) {
      ++compared;
    } else if (is_finding(check->spec) && !now.ids.empty()) {
      ++compared;
      findings.note(Kind::finding_gone, check->id,
                    was_checked ? "the baseline has it, and its kernel no longer does"
                                : "the baseline has it; no kernel of that name was checked now");
    } else if (check->result.outcome == Outcome::pass) {
      findings.block_unless_waived(Kind::lost_check, check->id,
                                   "pass in the baseline, and now missing", &baseline);
    }
  }
  return compared;
}

}  // namespace

ComparedCounts compare_race_checks(const Runs& runs, Findings& findings) {
  ComparedCounts compared;
  if (runs.baseline.empty()) return compared;
  std::map<std::string, RaceChecks> current;
  for (const Run& run : runs.current) {
    if (run.suite != Suite::race_check) continue;
    current[run.toolchain()].add(run);
    current[run.platform()].add(run);
  }
  for (const Run& baseline : runs.baseline) {
    if (baseline.suite != Suite::race_check) continue;
    const std::string key =
        current.contains(baseline.toolchain()) ? baseline.toolchain() : baseline.platform();
    compared[&baseline] = compare_kernels(baseline, current[key], findings);
  }
  return compared;
}

}  // namespace atomicheck::detail::gate
