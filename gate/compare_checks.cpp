// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The checks against those of the baseline.

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <set>
#include <unordered_map>

#include "atomicheck/reader/older_files.hpp"
#include "gate/rules.hpp"

namespace atomicheck::detail::gate {
namespace {

struct Sighting {
  const StoredEntry* check = nullptr;
  const Run* run = nullptr;
};

// One check in several runs.
struct Seen {
  Sighting worst;                      // the first with the outcome most in need of attention
  std::vector<Sighting> observations;  // the first of each

  Outcome outcome() const {
    return worst.check == nullptr ? Outcome::skipped : worst.check->result.outcome;
  }
  void add(const StoredEntry* check, const Run& run) {
    if (worst.check == nullptr || check->result.outcome > outcome()) worst = {check, &run};
    if (check->result.outcome == Outcome::observed &&
        std::ranges::count(observations, check, &Sighting::check) == 0) {
      observations.push_back({check, &run});
    }
  }
};

struct SeenById {
  std::unordered_map<std::string, Seen> by_id;
  std::unordered_map<std::string, Seen> by_former_id;

  void add(const Run& run) {
    for (const StoredEntry* check : run.checks) {
      by_id[check->id].add(check, run);
      if (run.has_users_names()) by_former_id[former_id(run, check->id)].add(check, run);
    }
  }
  // One that no run has counts as skipped.
  const Seen& find(const std::string& id) {
    return by_id.contains(id) ? by_id[id] : by_former_id[id];
  }
};

void compare_observations(const StoredEntry& check, const Seen& seen, const Policy& policy,
                          Findings& findings) {
  const Result& before = check.result;
  for (const auto& [observed, run] : seen.observations) {
    const Result& now = observed->result;
    if (now.message == before.message) continue;
    const std::string text = fmt::format("was: {}\nnow: {}", before.message, now.message);
    if (before.mechanism == Mechanism::none || now.mechanism <= before.mechanism) {
      findings.note(Kind::changed_behaviour, check.id, text, run);
    } else {
      policy.block_slow_paths ? findings.block_unless_waived(Kind::slow_path, check.id, text, run)
                              : findings.note(Kind::slow_path, check.id, text, run);
    }
  }
}

// The instruction checks record what they judge right as an observation.
bool held(const Entry& check) {
  return check.result.outcome == Outcome::pass ||
         (check.result.outcome == Outcome::observed && check.spec.family == "codegen");
}

bool shows_defect(const Run& run, const std::string& defect) {
  return std::ranges::any_of(run.checks, [&](const Entry* check) {
    return check->result.outcome == Outcome::known_defect && check->result.defect == defect;
  });
}

// Returns how many of the baseline's checks ran on both sides.
std::size_t compare_run(const Run& baseline, SeenById& current, const Policy& policy,
                        Findings& findings) {
  std::size_t compared = 0;
  std::map<std::string, const Run*> defects_gone;  // and where; null if a check of it does not hold
  for (const StoredEntry* check : baseline.checks) {
    if (is_scanned_atomic(baseline, *check)) continue;
    const Seen& seen = current.find(check->id);
    const auto [worst, run] = seen.worst;
    const Outcome before = check->result.outcome;
    const Outcome now = seen.outcome();
    if (now != Outcome::skipped && before != Outcome::skipped) ++compared;
    if (before == Outcome::known_defect) {
      const Run*& gone_in = defects_gone.try_emplace(check->result.defect, run).first->second;
      if (now != Outcome::pass && now != Outcome::observed) gone_in = nullptr;
    } else if (now == Outcome::known_defect && check->result.defect.empty() && held(*check)) {
      // A defect that the baseline listed for the check may have hidden by luck.
      findings.block_unless_waived(Kind::new_defect, check->id,
                                   "it held in the baseline, and now shows " + worst->result.defect,
                                   run);
    } else if (now == Outcome::skipped && before != Outcome::skipped) {
      const std::string text =
          fmt::format("{} in the baseline, and now {}", name_of(before),
                      worst == nullptr ? "missing" : "skipped: " + worst->result.message);
      // A failure is not mended by leaving it out.
      held(*check) || (before == Outcome::fail && baseline.takes_filter())
          ? findings.block_unless_waived(Kind::lost_check, check->id, text, &baseline)
          : findings.note(Kind::no_longer_run, check->id, text, &baseline);
    } else if (before == Outcome::observed) {
      compare_observations(*check, seen, policy, findings);
    } else if (before == Outcome::pass && now != Outcome::pass && now <= Outcome::known_defect) {
      findings.note(Kind::changed_behaviour, check->id,
                    fmt::format("pass in the baseline, and now {}", name_of(now)), run);
    }
  }
  for (const auto& [defect, run] : defects_gone) {
    if (run != nullptr && !shows_defect(*run, defect))
      findings.note(Kind::defect_gone, defect, "it showed in the baseline, and its checks now hold",
                    run);
  }
  return compared;
}

bool is_compared_here(const Run& run) {
  return !run.is_benchmark && run.suite != Suite::race_check;
}

// The results that stand for a baseline's build. Where some have its toolchain, another cannot
// stand in for its checks. A build that has a baseline of its own is no worse for differing from
// it.
Group successors_of(const Run& baseline, const std::vector<Run>& results,
                    const std::set<std::string>& baseline_builds) {
  Group runs = group_of(results);
  std::erase_if(runs, [&](const Run* run) {
    return !is_compared_here(*run) || run->platform() != baseline.platform();
  });
  const auto prefer = [&](const auto& is_better) {
    if (std::any_of(runs.begin(), runs.end(), is_better))
      std::erase_if(runs, std::not_fn(is_better));
  };
  prefer([&](const Run* run) { return run->toolchain() == baseline.toolchain(); });
  prefer([&](const Run* run) {
    return run->build() == baseline.build() || !baseline_builds.contains(run->build());
  });
  return runs;
}

}  // namespace

ComparedCounts compare_checks(const Runs& runs, const Policy& policy, Findings& findings) {
  std::set<std::string> builds;
  for (const Run& baseline : runs.baseline) {
    if (is_compared_here(baseline)) builds.insert(baseline.build());
  }
  ComparedCounts compared;
  std::map<std::string, SeenById> current;  // by the baseline's build
  for (const Run& baseline : runs.baseline) {
    if (!is_compared_here(baseline)) continue;
    const auto [seen, is_new] = current.try_emplace(baseline.build());
    if (is_new) {
      for (const Run* run : successors_of(baseline, runs.current, builds)) seen->second.add(*run);
    }
    compared[&baseline] = compare_run(baseline, seen->second, policy, findings);
  }
  compare_scans(runs, policy, findings);
  return compared;
}

}  // namespace atomicheck::detail::gate
