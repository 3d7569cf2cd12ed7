// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The checks against those of the baseline.

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <set>
#include <unordered_map>

#include "atomicheck/reader/older_files.hpp"
#include "atomicheck/support/text.hpp"
#include "gate/rules.hpp"

namespace atomicheck::detail::gate {
namespace {

struct Seen {
  Outcome outcome = Outcome::skipped;  // the one most in need of attention
  const Run* run = nullptr;            // the first with that outcome
  Text defect = 0;
  Text skip_reason = 0;
  std::map<Text, std::pair<const Run*, Mechanism>> observations;  // by message
};

struct SeenById {
  std::unordered_map<Text, Seen> by_id;
  std::unordered_map<std::string, Seen> by_former_id;

  // Null if no run has that check.
  const Seen* find(Text id, const TextPool& texts) const {
    if (const auto found = by_id.find(id); found != by_id.end()) return &found->second;
    const auto found = by_former_id.find(texts[id]);
    return found == by_former_id.end() ? nullptr : &found->second;
  }
};

void add_run(SeenById& seen, const Run& run, const TextPool& texts) {
  for (const Checked& check : run.checks) {
    const auto add_to = [&](Seen& one) {
      if (check.outcome > one.outcome) {
        one.outcome = check.outcome;
        one.run = &run;
        one.defect = check.defect;
      }
      if (check.outcome == Outcome::skipped) one.skip_reason = check.message;
      if (check.outcome == Outcome::observed)
        one.observations.try_emplace(check.message, &run, check.mechanism);
    };
    add_to(seen.by_id[check.id]);
    if (run.has_users_names()) add_to(seen.by_former_id[former_id(run, texts[check.id])]);
  }
}

void compare_observations(const Checked& check, const Seen& now, const Runs& runs,
                          const Policy& policy, Findings& findings) {
  const std::string& id = runs.texts[check.id];
  const std::string& before = runs.texts[check.message];
  for (const auto& [message, seen] : now.observations) {
    const auto [run, mechanism] = seen;
    const std::string& after = runs.texts[message];
    if (after == before) continue;
    const std::string text = fmt::format("was: {}\nnow: {}", before, after);
    if (check.mechanism == Mechanism::none || mechanism <= check.mechanism) {
      findings.note(Kind::changed_behaviour, id, text, run);
    } else {
      policy.block_slow_paths ? findings.block_unless_waived(Kind::slow_path, id, text, run)
                              : findings.note(Kind::slow_path, id, text, run);
    }
  }
}

// The instruction checks record what they judge right as an observation.
bool held(const Checked& check, const TextPool& texts) {
  return check.outcome == Outcome::pass ||
         (check.outcome == Outcome::observed && texts.spec(check.id).family == "codegen");
}

bool shows_defect(const Run& run, Text defect) {
  return std::any_of(run.checks.begin(), run.checks.end(), [&](const Checked& check) {
    return check.outcome == Outcome::known_defect && check.defect == defect;
  });
}

// Returns how many of the baseline's checks ran on both sides.
std::size_t compare_run(const Run& baseline, const SeenById& current, const Runs& runs,
                        const Policy& policy, Findings& findings) {
  std::size_t compared = 0;
  std::map<Text, const Run*> defects_gone;  // and where; null if a check of it does not hold
  for (const Checked& check : baseline.checks) {
    const std::string& id = runs.texts[check.id];
    if (is_scanned_atomic(baseline, check)) continue;
    const Seen* found = current.find(check.id, runs.texts);
    const Seen now = found == nullptr ? Seen{} : *found;
    if (now.outcome != Outcome::skipped && check.outcome != Outcome::skipped) ++compared;
    if (check.outcome == Outcome::known_defect) {
      const Run*& gone_in = defects_gone.try_emplace(check.defect, now.run).first->second;
      if (now.outcome != Outcome::pass && now.outcome != Outcome::observed) gone_in = nullptr;
    } else if (now.outcome == Outcome::known_defect && check.defect == 0 &&
               held(check, runs.texts)) {
      // A defect that the baseline listed for the check may have hidden by luck.
      findings.block_unless_waived(
          Kind::new_defect, id, "it held in the baseline, and now shows " + runs.texts[now.defect],
          now.run);
    } else if (now.outcome == Outcome::skipped && check.outcome != Outcome::skipped) {
      const std::string text =
          fmt::format("{} in the baseline, and now {}", name_of(check.outcome),
                      found == nullptr ? "missing" : "skipped: " + runs.texts[now.skip_reason]);
      // A failure is not mended by leaving it out.
      held(check, runs.texts) || (check.outcome == Outcome::fail && baseline.takes_filter())
          ? findings.block_unless_waived(Kind::lost_check, id, text, &baseline)
          : findings.note(Kind::no_longer_run, id, text, &baseline);
    } else if (check.outcome == Outcome::observed) {
      compare_observations(check, now, runs, policy, findings);
    } else if (check.outcome == Outcome::pass && now.outcome != Outcome::pass &&
               now.outcome <= Outcome::known_defect) {
      findings.note(Kind::changed_behaviour, id,
                    fmt::format("pass in the baseline, and now {}", name_of(now.outcome)), now.run);
    }
  }
  for (const auto& [defect, run] : defects_gone) {
    if (run != nullptr && !shows_defect(*run, defect))
      findings.note(Kind::defect_gone, runs.texts[defect],
                    "it showed in the baseline, and its checks now hold", run);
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
      for (const Run* run : successors_of(baseline, runs.current, builds))
        add_run(seen->second, *run, runs.texts);
    }
    compared[&baseline] = compare_run(baseline, seen->second, runs, policy, findings);
  }
  compare_scans(runs, policy, findings);
  return compared;
}

}  // namespace atomicheck::detail::gate
