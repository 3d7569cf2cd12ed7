// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// What each run says by itself.

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "atomicheck/defects/known_defects.hpp"
#include "gate/rules.hpp"

namespace atomicheck::detail::gate {
namespace {

bool blocks_defect(const Policy& policy, const std::string& defect) {
  return policy.block_all_known_defects ||
         std::count(policy.blocking_defects.begin(), policy.blocking_defects.end(), defect) > 0;
}

void judge_check(const Checked& check, const Run& run, const TextPool& texts, const Policy& policy,
                 Findings& findings) {
  const std::string& id = texts[check.id];
  const std::string& message = texts[check.message];
  const std::string& defect = texts[check.defect];
  if (check.outcome == Outcome::fail) {
    findings.block_unless_waived(Kind::failure, id, message, &run);
  } else if (run.waives(check)) {
    findings.note(Kind::waived, id, "waived by the application: " + message, &run);
  } else if (fails_run(check.outcome, run.strict)) {
    const std::string replay = run.replay(id);
    findings.block_unless_waived(
        kind_of(check.outcome), id,
        fmt::format("{}\nThis fails a --strict run{}", defect.empty() ? message : defect,
                    replay.empty() ? "." : ": " + replay),
        &run);
  } else if (check.outcome == Outcome::inconclusive) {
    policy.allow_inconclusive ? findings.note(Kind::inconclusive, id, message, &run)
                              : findings.block_unless_waived(Kind::inconclusive, id, message, &run);
  } else if (check.outcome == Outcome::known_defect && blocks_defect(policy, defect)) {
    findings.block_unless_waived(Kind::known_defect, id, defect + ", on which the policy blocks",
                                 &run);
  }
}

void note_defects(const Run& run, const TextPool& texts, Findings& findings) {
  std::map<Text, bool> defects_shown;
  for (const Checked& check : run.checks) {
    if (check.outcome == Outcome::known_defect || check.defect != 0)
      defects_shown[check.defect] |= check.outcome == Outcome::known_defect;
  }
  for (const auto& [defect, shown] : defects_shown) {
    if (shown) {
      findings.note(Kind::known_defect, texts[defect], "", &run);
    } else if (!run.shard && !run.partial) {
      findings.note(Kind::defect_gone, texts[defect],
                    "it is listed for this build, and did not show", &run);
    }
  }
}

void judge_own_verdict(const Run& run, Findings& findings) {
  if (run.complete && !run.ran_something()) {
    findings.block(Kind::no_check, run.name(), "nothing in it ran");
  } else if (!run.complete || !run.no_verdict.empty()) {
    findings.block(Kind::incomplete_run, run.name(), run.no_verdict);
  }
  // Otherwise its checks block one by one, so that waivers can cover them.
  const auto fails = [&](const Checked& check) { return fails_run(check.outcome, run.strict); };
  if (run.failed && std::none_of(run.checks.begin(), run.checks.end(), fails))
    findings.block(Kind::failed_run, run.name(), "its own verdict is fail");
}

// A misspelt name would never block, and a site's own list is known only by what shows.
void judge_unknown_defects(const Runs& runs, const Policy& policy, Findings& findings) {
  if (policy.blocking_defects.empty()) return;
  std::set<std::string> unknown(policy.blocking_defects.begin(), policy.blocking_defects.end());
  const KnownDefects built_in = KnownDefects::built_in();
  for (const Defect& defect : built_in.all()) unknown.erase(defect.id);
  bool used_lists = false;
  bool may_be_a_sites = false;
  for (const Run& run : runs.current) {
    for (const Checked& check : run.checks) unknown.erase(runs.texts[check.defect]);
    used_lists |= run.takes_filter();
    // Files of version 0.1 name neither their suite nor their lists.
    may_be_a_sites |= run.takes_filter() && (!run.suite || !run.defect_files.empty());
  }
  const char* text = "the policy blocks on it, but neither the built-in list nor a result has it";
  for (const std::string& name : unknown) {
    used_lists && !may_be_a_sites ? findings.block(Kind::unknown_defect, name, text)
                                  : findings.note(Kind::unknown_defect, name, text);
  }
}

}  // namespace

Kind kind_of(Outcome outcome) {
  if (outcome == Outcome::known_defect) return Kind::known_defect;
  return outcome == Outcome::inconclusive ? Kind::inconclusive : Kind::failure;
}

void judge_runs(const Runs& runs, const Policy& policy, Findings& findings) {
  for (const Run& run : runs.current) {
    judge_own_verdict(run, findings);
    for (const Checked& check : run.checks) judge_check(check, run, runs.texts, policy, findings);
    note_defects(run, runs.texts, findings);
    for (const auto& [name, row] : run.rows) {
      if (!row.error.empty()) findings.block_unless_waived(Kind::failure, name, row.error, &run);
    }
  }
  judge_unknown_defects(runs, policy, findings);
}

}  // namespace atomicheck::detail::gate
