// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/kernel_report.hpp"

#include <fmt/format.h>

#include <ostream>

#include "atomicheck/output/results_file.hpp"
#include "atomicheck/support/text.hpp"
#include "atomicheck/user/kernel/findings.hpp"

namespace atomicheck {
namespace detail {
namespace {

std::string coverage_text(const KernelFindings& findings) {
  if (findings.how.empty()) return {};
  const std::string all = fmt::format("{} {}s", with_commas(findings.iterations), findings.noun);
  std::string text = findings.method == KernelMethod::trace ? "method: trace" : "method: collide";
  if (findings.examined == findings.iterations) {
    text += ", of all " + all;
  } else {
    text += fmt::format(", stopped after {} of {}", with_commas(findings.examined), all);
  }
  return text + ". " + findings.how + '\n';
}

std::string variation_text(const KernelFindings& findings) {
  std::string text;
  if (findings.orders < 2) return text;
  for (const Variation& variation : findings.variations) {
    text += fmt::format("in {} orders, {} ", findings.orders, variation.view);
    if (variation.depends_on_order) {
      text += "depends on the order\n";
    } else if (variation.largest_difference == 0) {
      text += "is the same to the bit\n";
    } else {
      text += fmt::format("varies by up to {:.2g}, which is {:.2g} of its largest value\n",
                          variation.largest_difference,
                          variation.largest_difference / variation.largest_magnitude);
    }
  }
  return text;
}

std::string contention_text(const KernelFindings& findings) {
  std::string text;
  for (const HotCell& hot : findings.hottest_cells) {
    text += fmt::format("{} {} {:.3g}%", text.empty() ? "" : ",", hot.cell, 100 * hot.share);
  }
  if (text.empty()) return {};
  return fmt::format("hottest cells, by the {}share of {}s that update them:{}\n",
                     findings.hottest_are_estimated ? "estimated " : "", findings.noun, text);
}

std::string failures_text(const std::vector<Result>& failures) {
  std::string text;
  for (const Result& result : failures) {
    const char* start = "FAIL ";
    for (const std::string& line : split_at('\n', result.message))
      text += std::exchange(start, "  ") + line + '\n';
  }
  return text;
}

std::string last_line(const KernelFindings& findings) {
  const std::size_t faults = findings.races.size() + findings.stray_writes.size();
  if (faults > 0)
    return fmt::format("FAIL: {} has {} fault{}\n", findings.name, faults, faults == 1 ? "" : "s");
  if (!findings.no_verdict.empty())
    return fmt::format("NO VERDICT on {}: {}\n", findings.name, findings.no_verdict);
  const std::string emulation = findings.report.environment.emulation_text();
  return fmt::format("PASS: {} showed no race and no stray write{}\n", findings.name,
                     emulation.empty() ? "" : "; " + emulation);
}

}  // namespace
}  // namespace detail

bool KernelReport::passed() const { return !failed() && findings_->no_verdict.empty(); }
bool KernelReport::failed() const { return findings_->failed(); }
KernelMethod KernelReport::method() const { return findings_->method; }
double KernelReport::coverage() const {
  if (findings_->examined == 0) return 0;
  return static_cast<double>(findings_->examined) / static_cast<double>(findings_->iterations);
}
const std::vector<Variation>& KernelReport::variations() const { return findings_->variations; }
const std::vector<HotCell>& KernelReport::hottest_cells() const { return findings_->hottest_cells; }
void KernelReport::save(const std::string& path) const {
  detail::write_results(path, findings_->report);
}

std::ostream& operator<<(std::ostream& out, const KernelReport& report) {
  const detail::KernelFindings& findings = *report.findings_;
  std::string text =
      fmt::format("{} on {}\n", findings.name, findings.report.entries.front().spec.space);
  text += detail::coverage_text(findings) + detail::variation_text(findings) +
          detail::contention_text(findings);
  for (const std::string& note : findings.notes) text += "note: " + note + '\n';
  text += detail::failures_text(findings.races) + detail::failures_text(findings.stray_writes);
  return out << detail::printable(text + detail::last_line(findings));
}

}  // namespace atomicheck
