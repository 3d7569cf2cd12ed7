// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// What each run says by itself.

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "atomicheck/defects/known_defects.hpp"
#include "atomicheck/reader/older_files.hpp"
#include "gate/rules.hpp"

namespace atomicheck::detail::gate {
namespace {

bool blocks_defect(const Policy& policy, const std::string& defect) {
  return policy.block_all_known_defects || is_among(defect, policy.blocking_defects);
}

void judge_check(const StoredEntry& check, const Run& run, const Policy& policy,
                 Findings& findings) {
  const std::string& id = check.id;
  const std::string& message = check.result.message;
  const std::string& defect = check.result.defect;
  const Outcome outcome = check.result.outcome;
  if (outcome == Outcome::fail) {
    findings.block_unless_waived(Kind::failure, id, message, &run);
  } else if (run.waives(check)) {
    findings.note(Kind::waived, id, "waived by the application: " + message, &run);
  } else if (fails_run(outcome, run.strict)) {
    const std::string replay = run.replay(id);
    findings.block_unless_waived(
        kind_of(outcome), id,
        fmt::format("{}\nThis fails a --strict run{}", defect.empty() ? message : defect,
                    replay.empty() ? "." : ": " + replay),
        &run);
  } else if (outcome == Outcome::inconclusive) {
    policy.allow_inconclusive ? findings.note(Kind::inconclusive, id, message, &run)
                              : findings.block_unless_waived(Kind::inconclusive, id, message, &run);
  } else if (outcome == Outcome::known_defect && blocks_defect(policy, defect)) {
    findings.block_unless_waived(Kind::known_defect, id, defect + ", on which the policy blocks",
                                 &run);
  }
}

void note_defects(const Run& run, Findings& findings) {
  Names defects;
  Names shown;
  for (const Entry* check : run.checks) {
    const Result& result = check->result;
    if (result.outcome == Outcome::known_defect) add_once(shown, result.defect);
    if (result.outcome == Outcome::known_defect || !result.defect.empty())
      add_once(defects, result.defect);
  }
  for (const std::string& defect : defects) {
    if (is_among(defect, shown)) {
      findings.note(Kind::known_defect, defect, "", &run);
    } else if (!run.shard && !run.partial) {
      findings.note(Kind::defect_gone, defect, "it is listed for this build, and did not show",
                    &run);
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
  const auto fails = [&](const Entry* check) {
    return fails_run(check->result.outcome, run.strict);
  };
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
    for (const Entry* check : run.checks) unknown.erase(check->result.defect);
    used_lists |= run.takes_filter();
    may_be_a_sites |= run.takes_filter() && may_have_own_defect_list(run);
  }
  const char* text = "the policy blocks on it, but neither the built-in list nor a result has it";
  for (const std::string& name : unknown)
    findings.add(used_lists && !may_be_a_sites, Kind::unknown_defect, name, text);
}

}  // namespace

Kind kind_of(Outcome outcome) {
  if (outcome == Outcome::known_defect) return Kind::known_defect;
  return outcome == Outcome::inconclusive ? Kind::inconclusive : Kind::failure;
}

void judge_runs(const Runs& runs, const Policy& policy, Findings& findings) {
  for (const Run& run : runs.current) {
    judge_own_verdict(run, findings);
    for (const StoredEntry* check : run.checks) judge_check(*check, run, policy, findings);
    note_defects(run, findings);
    for (const auto& [name, row] : run.rows) {
      if (!row.error.empty()) findings.block_unless_waived(Kind::failure, name, row.error, &run);
    }
  }
  judge_unknown_defects(runs, policy, findings);
}

}  // namespace atomicheck::detail::gate
