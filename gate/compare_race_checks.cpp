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
std::set<std::string> kernel_names(const Run& run, std::size_t place, const TextPool& texts) {
  const CheckSpec& spec = texts.spec(run.checks[place].id);
  std::set<std::string> names;
  const auto add = [&](const std::string& name) { names.insert(spec.space + '/' + name); };
  if (const std::string label = run.fact(place, "kernel"); !label.empty()) add(id_part(label));
  add(spec.call);
  return names;
}

// The files of all ranks together.
struct RaceChecks {
  std::set<Text> ids;
  std::set<std::string> checked_kernels;

  void add(const Run& run, const TextPool& texts) {
    for (std::size_t place = 0; place < run.checks.size(); ++place) {
      ids.insert(run.checks[place].id);
      if (run.checks[place].outcome != Outcome::inconclusive)
        checked_kernels.merge(kernel_names(run, place, texts));
    }
  }
  bool has_checked(const std::set<std::string>& names) const {
    return std::any_of(names.begin(), names.end(),
                       [&](const std::string& name) { return checked_kernels.contains(name); });
  }
};

std::size_t compare_kernels(const Run& baseline, const RaceChecks& now, const TextPool& texts,
                            Findings& findings) {
  std::size_t compared = 0;
  for (std::size_t place = 0; place < baseline.checks.size(); ++place) {
    const Checked& check = baseline.checks[place];
    const std::string& id = texts[check.id];
    const bool was_checked = now.has_checked(kernel_names(baseline, place, texts));
    if (now.ids.contains(check.id) || (was_checked && !is_finding(texts.spec(check.id)))) {
      ++compared;
    } else if (is_finding(texts.spec(check.id)) && !now.ids.empty()) {
      ++compared;
      findings.note(Kind::finding_gone, id,
                    was_checked ? "the baseline has it, and its kernel no longer does"
                                : "the baseline has it; no kernel of that name was checked now");
    } else if (check.outcome == Outcome::pass) {
      findings.block_unless_waived(Kind::lost_check, id, "pass in the baseline, and now missing",
                                   &baseline);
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
    current[run.toolchain()].add(run, runs.texts);
    current[run.platform()].add(run, runs.texts);
  }
  for (const Run& baseline : runs.baseline) {
    if (baseline.suite != Suite::race_check) continue;
    const std::string key =
        current.contains(baseline.toolchain()) ? baseline.toolchain() : baseline.platform();
    compared[&baseline] = compare_kernels(baseline, current[key], runs.texts, findings);
  }
  return compared;
}

}  // namespace atomicheck::detail::gate
