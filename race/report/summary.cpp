// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "race/report/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "atomicheck/support/text.hpp"
#include "race/launch/launch.hpp"
#include "race/report/gpus.hpp"
#include "race/report/settings.hpp"
#include "race/rules/findings.hpp"

namespace atomicheck::race {
namespace {

using detail::Outcome;

// The application's kernels, with those of one label and space taken together.
std::vector<Kernel> labelled_kernels() {
  std::map<std::pair<std::string, std::string>, Kernel> by_label;
  for (const auto& [key, kernel] : kernels) {
    if (kernel.launches == 0 || is_kokkos_own(kernel.label)) continue;
    Kernel& sum = by_label[{kernel.label, kernel.space}];
    sum.label = readable_label(kernel.label);
    sum.space = kernel.space;
    sum.launches += kernel.launches;
    sum.unchecked_launches += kernel.unchecked_launches;
    sum.has_teams_of_one = sum.has_teams_of_one || kernel.has_teams_of_one;
    if (kernel.unchecked_launches > 0) sum.why_unchecked = kernel.why_unchecked;
  }
  std::vector<Kernel> all;
  all.reserve(by_label.size());
  for (const auto& [label, kernel] : by_label) all.push_back(kernel);
  return all;
}

bool was_checked(const Kernel& kernel) { return kernel.launches > kernel.unchecked_launches; }

// The name of a functor's type can fill a screen.
std::string in_quotes(const std::string& label) {
  constexpr std::size_t longest = 80;
  return '"' + (label.size() > longest ? label.substr(0, longest - 3) + "..." : label) + '"';
}

template <class Condition>
detail::Names labels_where(const Condition& holds) {
  detail::Names labels;
  for (const Kernel& kernel : labelled_kernels()) {
    if (holds(kernel)) labels.push_back(in_quotes(kernel.label));
  }
  return labels;
}

detail::Entry entry_of(const Finding& finding, detail::Result result) {
  result.facts = {{"kernel", finding.kernel}, {"cause", finding.cause}};
  std::string lines;
  for (const std::string& line : finding.lines)
    lines += (lines.empty() ? "" : " ") + without_folder(line);
  return {{finding.space, "race_check", finding.rule, detail::id_part(finding.kernel),
           detail::id_part(lines), "", detail::Topic::named(finding.rule)},
          "",
          false,
          std::move(result)};
}

}  // namespace

std::string checked_so_far() {
  std::size_t launches = 0;
  for (const Kernel& kernel : labelled_kernels())
    launches += kernel.launches - kernel.unchecked_launches;
  return counted(launches, "launch", "launches") + " of " +
         counted(labels_where(was_checked).size(), "kernel", "kernels");
}

Summary::Summary(const std::vector<Waiver>& waivers, std::string interruption)
    : interruption_(std::move(interruption)) {
  const std::vector<Finding> all = describe_findings();
  for (const Finding& finding : all) {
    const auto waiver =
        std::ranges::find_if(waivers, [&](const Waiver& own) { return own.matches(finding); });
    if (waiver == waivers.end()) {
      findings_.push_back(finding);
    } else {
      waived_.emplace_back(finding, waiver->reason);
    }
  }
  for (const Waiver& waiver : waivers) {
    if (std::ranges::none_of(all, [&](const Finding& finding) { return waiver.matches(finding); }))
      notes_.push_back(fmt::format("the waiver for {} matches no finding", waiver.description()));
  }
  if (const detail::Names labels = labels_where(std::mem_fn(&Kernel::has_teams_of_one));
      !labels.empty()) {
    notes_.push_back(
        fmt::format("the policy of {} fixes the team size at 1; if a GPU gets more, set "
                    "ATOMICHECK_GPU_TEAMS=1",
                    detail::listed(labels, 3)));
  }
  if (race::findings.equal_stores > 0) {
    notes_.push_back(counted(race::findings.equal_stores, "store", "stores") +
                     " met another store of the same value, which is no finding");
  }
}

bool Summary::is_empty() const {
  return findings_.empty() && waived_.empty() && labelled_kernels().empty();
}

std::string Summary::last_line() const {
  const bool has_checked = !labels_where(was_checked).empty();
  std::map<std::string, detail::Names> unchecked;
  for (const Kernel& kernel : labelled_kernels()) {
    if (kernel.unchecked_launches > 0)
      unchecked[kernel.why_unchecked].push_back(in_quotes(kernel.label));
  }
  std::string line = unchecked.empty() ? "PASS: no finding" : "PARTIAL PASS: no finding";
  if (!has_checked || !interruption_.empty()) line = "NO VERDICT: no finding";
  if (!findings_.empty()) line = "FAIL: " + counted(findings_.size(), "finding", "findings");
  if (!waived_.empty()) line += fmt::format(", {} waived", waived_.size());
  line += has_checked ? "; checked " + checked_so_far() : "; no launch was checked";
  for (const auto& [why, labels] : unchecked)
    line += fmt::format("; not checked, since {}: {}", why, detail::listed(labels));
  return interruption_.empty() ? line : line + "; " + interruption_;
}

std::string Summary::text() const {
  std::string text = settings().gpu != nullptr ? atomic_costs_on(*settings().gpu) : "";
  for (const Finding& finding : findings_) text += finding.text + '\n';
  for (const auto& [finding, reason] : waived_) {
    text += fmt::format("atomicheck: waived in \"{}\" at {}: {}\n", finding.kernel,
                        without_folder(finding.lines.back()), reason);
  }
  for (const std::string& note : notes_) text += "atomicheck: note: " + note + '\n';
  return detail::printable(text + "atomicheck: " + last_line() + '\n');
}

detail::Report Summary::results() const {
  detail::Report report;
  std::set<std::string> ids;
  const auto add = [&](detail::Entry entry) {
    // Two findings of one rule may have the same lines.
    const detail::CheckSpec spec = entry.spec;
    for (int number = 2; !ids.insert(entry.spec.id()).second; ++number)
      entry.spec = spec.with_variant(std::to_string(number));
    report.entries.push_back(std::move(entry));
  };
  for (const Finding& finding : findings_)
    add(entry_of(finding,
                 detail::failure(finding.rule, finding.text.substr(0, finding.text.size() - 1))));
  for (const auto& [finding, reason] : waived_)
    add(entry_of(finding, detail::Result(Outcome::skipped, "waived: " + reason)));
  for (const Kernel& kernel : labelled_kernels()) {
    const bool is_whole = kernel.unchecked_launches == 0;
    if (is_whole && std::ranges::count(findings_, kernel.label, &Finding::kernel) > 0) continue;
    detail::Result result(is_whole ? Outcome::pass : Outcome::inconclusive,
                          is_whole ? "" : "not checked, since " + kernel.why_unchecked);
    result.evidence["launches"] = kernel.launches - kernel.unchecked_launches;
    result.facts["kernel"] = kernel.label;
    add({{kernel.space, "race_check", "kernel", detail::id_part(kernel.label), "", "",
          detail::Topic::named("kernel")},
         "",
         false,
         result});
  }

  detail::Environment& environment = report.environment;
  const int version = build.kokkos_version;
  if (version > 0) {
    environment.kokkos_version =
        fmt::format("{}.{}.{}", version / 10000, version / 100 % 100, version % 100);
    environment.compiler = build.compiler.name;
    environment.compiler_version =
        fmt::format("{}.{}.{}", build.compiler.major, build.compiler.minor, build.compiler.patch);
  }
  environment.tier = "release";
  report.suite = detail::Suite::race_check;
  report.suite_checks = report.entries.size();
  report.complete = interruption_.empty();
  report.error = interruption_;
  return report;
}

}  // namespace atomicheck::race
