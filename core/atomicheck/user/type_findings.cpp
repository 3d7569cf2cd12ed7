// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/user/type_findings.hpp"

#include <algorithm>

namespace atomicheck::detail {
namespace {

std::string part_checked_by(const CheckSpec& spec) {
  if (spec.variant == "least_aligned") return "misaligned cells in ";
  if (!spec.variant.empty()) return spec.variant + " in ";
  if (spec.family == "values") return "";
  return spec.family == "contention" ? "races of " : spec.family + " of ";
}

// Empty if the check was judged. Observations beside the values are no omission.
std::string why_not_judged(const Entry& entry) {
  const Result& result = entry.result;
  switch (result.outcome) {
    case Outcome::skipped: return result.message;
    case Outcome::inconclusive: return result.message.substr(0, result.message.find(':'));
    case Outcome::observed:
      return entry.spec.variant.empty() ? "Kokkos promises no result for a type with padding" : "";
    default: return "";
  }
}

void cover_call(TypeFindings& findings, const UserCall& call) {
  bool has_race = false;
  for (const Entry& entry : findings.report.entries) {
    if (entry.spec.call != call.name) continue;
    const std::string part = part_checked_by(entry.spec);
    const std::string reason = why_not_judged(entry);
    has_race = has_race || entry.concurrent;
    if (entry.result.outcome == Outcome::fail) add_once(findings.failed, call.function);
    if (reason.empty() && part.empty()) findings.checked.push_back(call.function);
    if (!reason.empty()) findings.omissions.push_back({part, call.function, reason});
    if (!reason.empty() && part.empty()) return;
  }
  if (!has_race) findings.omissions.push_back({"races of ", call.function, needs_other_calls});
}

// Empty if every required call was checked, in races too where the space has several threads.
std::string unmet_requirement(const TypeFindings& findings) {
  const auto is_required = [&](const std::string& name) {
    return std::any_of(findings.calls.begin(), findings.calls.end(), [&](const UserCall& call) {
      return call.is_required && (call.function == name || call.name == name);
    });
  };
  for (const Omission& omission : findings.omissions) {
    if (omission.part.empty() && is_required(omission.function)) {
      return omission.function + " is required, and was not checked: " + omission.reason;
    }
  }
  for (const Entry& entry : findings.report.entries) {
    if (entry.result.outcome == Outcome::inconclusive && entry.spec.family == "contention" &&
        entry.spec.variant.empty() && is_required(entry.spec.call)) {
      return "threads almost never met on " + entry.spec.space + " in the races of " +
             entry.spec.call + ": " + advice_on_concurrency(entry.spec.space);
    }
  }
  return {};
}

}  // namespace

void find_coverage(TypeFindings& findings) {
  for (const UserCall& call : findings.calls) cover_call(findings, call);
  std::stable_partition(findings.omissions.begin(), findings.omissions.end(),
                        [](const Omission& omission) { return omission.part.empty(); });
  findings.report.error = unmet_requirement(findings);
  findings.report.complete = findings.report.error.empty();
}

}  // namespace atomicheck::detail
