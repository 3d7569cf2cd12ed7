// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/results/report.hpp"

#include <algorithm>
#include <array>

namespace atomicheck::detail {
namespace {

// Only these show that threads met. A crash, or a failure that is excused, may need no second
// thread.
bool shows_concurrency(Outcome outcome) {
  return outcome == Outcome::pass || outcome == Outcome::unexposed;
}

// The instruction checks record what they accept, so that the gate sees it change.
bool is_judged_right(const Entry& entry) {
  const Outcome outcome = entry.result.outcome;
  return outcome == Outcome::pass ||
         (entry.spec.family == "codegen" && outcome == Outcome::observed);
}

struct Races {
  std::string space;
  int met = 0;
  int inconclusive = 0;
};

// By family, and for a user's type also by operation.
std::map<std::string, Races> count_races(const Report& report) {
  std::map<std::string, Races> groups;
  for (const Entry& entry : report.entries) {
    if (!entry.concurrent) continue;
    const auto count_in = [&](const std::string& group) {
      Races& races = groups[entry.spec.space + " in " + group];
      races.space = entry.spec.space;
      races.met += shows_concurrency(entry.result.outcome) ? 1 : 0;
      races.inconclusive += entry.result.outcome == Outcome::inconclusive ? 1 : 0;
    };
    count_in("the " + entry.spec.family + " checks");
    if (report.suite == Suite::user_type) count_in("the races of " + entry.column);
  }
  return groups;
}

// Threads that take turns on one core meet now and then by luck, which does not vouch for a family.
std::string where_threads_did_not_meet(const Report& report) {
  constexpr int most_inconclusive_for_each_met = 9;
  for (const auto& [group, races] : count_races(report)) {
    if (races.inconclusive <= races.met * most_inconclusive_for_each_met) continue;
    return (races.met == 0 ? "threads never met on " : "threads almost never met on ") + group +
           ": " + advice_on_concurrency(races.space);
  }
  return {};
}

std::string first_inconclusive(const Report& report) {
  const Entry& entry = *std::ranges::find(report.entries, Outcome::inconclusive,
                                          [](const Entry& one) { return one.result.outcome; });
  return entry.spec.id() + " is inconclusive: " + entry.result.message;
}

std::string why_no_verdict(const Report& report, const Verdict& verdict) {
  if (!report.error.empty()) return report.error;
  if (!report.complete) return incomplete_run;
  if (report.entries.empty()) return "no check matches the filter";
  if (verdict.counts.size() == 1 && verdict.counts.contains(Outcome::skipped)) {
    return "every check was skipped: " + report.entries.front().result.message;
  }
  if (std::string where = where_threads_did_not_meet(report); !where.empty()) return where;
  // Someone who selects only observations or known defects has got what they asked for.
  const bool is_selection = (report.partial || report.shard) && report.suite != Suite::user_type &&
                            !verdict.counts.contains(Outcome::inconclusive);
  if (verdict.judged_right > 0 || is_selection || verdict.counts.contains(Outcome::fail)) return {};
  return "no check passed";
}

}  // namespace

const char* name_of(Suite suite) {
  constexpr std::array names{"full",        "short", "mpi",        "codegen", "user_type",
                             "user_kernel", "scan",  "race_check", "planted"};
  return names.at(static_cast<std::size_t>(suite));
}

bool fails_run(Outcome outcome, bool strict) {
  return outcome == Outcome::fail ||
         (strict && (outcome == Outcome::known_defect || outcome == Outcome::inconclusive));
}

Verdict verdict_of(const Report& report) {
  Verdict verdict;
  bool failed = false;
  for (const Entry& entry : report.entries) {
    ++verdict.counts[entry.result.outcome];
    verdict.judged_right += is_judged_right(entry) ? 1 : 0;
    failed = failed || fails_run(entry.result.outcome, report.strict);
  }
  verdict.reason = why_no_verdict(report, verdict);
  verdict.code = failed ? exit_fail : verdict.reason.empty() ? exit_pass : exit_nothing_ran;
  verdict.word = failed ? "fail" : verdict.reason.empty() ? "pass" : "none";
  // It has a word of its own, since a policy may allow or waive these checks one by one.
  if (verdict.code == exit_pass && verdict.counts.contains(Outcome::inconclusive)) {
    verdict.code = exit_nothing_ran;
    verdict.word = "inconclusive";
    verdict.reason = first_inconclusive(report);
  }
  return verdict;
}

}  // namespace atomicheck::detail
