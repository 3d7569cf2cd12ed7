// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/type_report.hpp"

#include <algorithm>
#include <limits>
#include <ostream>
#include <utility>

#include "atomicheck/output/results_file.hpp"
#include "atomicheck/output/summary.hpp"
#include "atomicheck/user/type_findings.hpp"

namespace atomicheck {
namespace detail {
namespace {

// Such as "add, atomic_fetch_min and your own atomic_sub". An operation stands for all its forms.
std::string functions_text(const TypeFindings& findings, const Names& functions) {
  Names words;
  for (const UserCall& call : findings.calls) {
    if (!is_among(call.function, functions)) continue;
    const auto is_other_form = [&](const UserCall& form) {
      return form.call.op == call.call.op && (form.is_own || !is_among(form.function, functions));
    };
    const bool in_all_forms =
        std::none_of(findings.calls.begin(), findings.calls.end(), is_other_form);
    add_once(words, in_all_forms  ? std::string(name_of(call.call.op))
                    : call.is_own ? "your own " + call.function
                                  : call.function);
  }
  return listed(words, words.size());
}

// One line for each reason.
std::string omissions_text(const TypeFindings& findings) {
  std::vector<std::pair<const Omission*, Names>> lines;
  for (const Omission& omission : findings.omissions) {
    auto line = std::find_if(lines.begin(), lines.end(), [&](const auto& other) {
      return other.first->part == omission.part && other.first->reason == omission.reason;
    });
    if (line == lines.end()) line = lines.insert(line, {&omission, {}});
    line->second.push_back(omission.function);
  }
  std::string text = lines.empty() ? "" : "not checked:\n";
  for (const auto& [first, functions] : lines)
    text += "  " + first->part + functions_text(findings, functions) + ": " + first->reason + '\n';
  return text;
}

std::string findings_text(const TypeFindings& findings) {
  std::string text = findings.title + '\n';
  if (!findings.checked.empty())
    text += "checked: " + functions_text(findings, findings.checked) + '\n';
  text += omissions_text(findings);
  for (const std::string& warning : findings.warnings) text += "warning: " + warning + '\n';
  for (const TypeDefect& defect : findings.defects)
    text += "known defect " + defect.id + ": " + defect.advice + '\n';
  if (!findings.failed.empty()) {
    text += "failed: " + functions_text(findings, findings.failed) + '\n' +
            causes_text(findings.report, {}, std::numeric_limits<int>::max());
    for (const std::string& hint : findings.hints) text += "hint: " + hint + '\n';
  }
  return printable(text) + verdict_text(findings.report);
}

}  // namespace
}  // namespace detail

bool TypeReport::passed() const {
  return detail::verdict_of(findings_->report).code == detail::exit_pass;
}
bool TypeReport::lock_free() const { return findings_->lock_free; }
const std::vector<std::string>& TypeReport::warnings() const { return findings_->warnings; }
const std::vector<std::string>& TypeReport::checked() const { return findings_->checked; }

std::vector<TypeReport::NotChecked> TypeReport::not_checked() const {
  std::vector<NotChecked> items;
  for (const detail::Omission& omission : findings_->omissions)
    items.push_back({omission.part + omission.function, omission.reason});
  return items;
}

std::vector<std::string> TypeReport::known_defects() const {
  std::vector<std::string> ids;
  for (const detail::TypeDefect& defect : findings_->defects) ids.push_back(defect.id);
  return ids;
}

void TypeReport::save(const std::string& path) const {
  detail::write_results(path, findings_->report);
}

std::ostream& operator<<(std::ostream& out, const TypeReport& report) {
  return out << detail::findings_text(*report.findings_);
}

}  // namespace atomicheck
