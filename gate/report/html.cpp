// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The page: the verdict as plain HTML, the data, and the script that draws the rest from it.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "gate/render.hpp"

namespace atomicheck::detail::gate {
namespace {

constexpr std::string_view report_style[] = {
#include "report_style.inc"
};
constexpr std::string_view report_script[] = {
#include "report_script.inc"
};

std::string page_head(const std::string& title) {
  return fmt::format(
      "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
      "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
      "{}{}</title>\n<style>{}</style>\n</head>\n<body>\n",
      html_mark, escape_markup(title), fmt::join(report_style, ""));
}

// Such as "1 cause of failure, slower (6)".
std::string blockers_text(const Decision& decision) {
  std::map<Kind, std::size_t> counts;
  for (const Finding& finding : decision.findings.blocking()) {
    if (!has_a_cause(finding)) ++counts[finding.kind];
  }
  Names parts;
  if (const std::size_t causes = decision.blocking_causes().size())
    parts.push_back(counted(causes, "cause") + " of failure");
  for (const auto& [kind, count] : counts)
    parts.push_back(fmt::format("{} ({})", name_of(kind), with_commas(count)));
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string what_ran_text(const std::vector<Run>& runs) {
  std::size_t checks = 0;
  std::size_t rows = 0;
  Names filters;
  for (const Run& run : runs) {
    checks += run.checks.size();
    rows += run.rows.size();
    if (!run.filter.empty()) add_once(filters, run.filter);
  }
  Names parts;
  if (checks > 0 || rows == 0) parts.push_back(counted(checks, "check"));
  if (rows > 0) parts.push_back(counted(rows, "benchmark row"));
  return fmt::format("{} in {}{}", listed(parts), counted(runs.size(), "file"),
                     filters.empty() ? "" : "; filtered by " + listed(filters, 3));
}

std::string banner(const Decision& decision) {
  std::vector<Reservation> reservations = decision.reservations();
  if (!decision.partial_runs.empty())
    reservations.push_back({"partial: " + listed(decision.partial_runs, 3)});
  const auto is_weighty = [](const Reservation& one) { return !one.is_routine; };
  std::stable_partition(reservations.begin(), reservations.end(), is_weighty);
  std::string items;
  for (const Reservation& one : reservations) {
    items += fmt::format(R"(<li class="badge {}">{}</li>)", is_weighty(one) ? "weighty" : "routine",
                         escape_markup(one.text));
  }
  std::pair<std::string, std::string> verdict("release", "✓ RELEASE: nothing blocks");
  if (std::any_of(reservations.begin(), reservations.end(), is_weighty))
    verdict = {"reserved", "RELEASE, with reservations"};
  if (decision.findings.blocked()) verdict = {"blocked", "✗ BLOCKED: " + blockers_text(decision)};
  return fmt::format(
      "<header class=\"{}\"><h1>{}</h1>\n<p>{}; {}.</p>\n<ul class=\"badges\">{}</ul></header>\n",
      verdict.first, verdict.second, escape_markup(what_ran_text(decision.runs.current)),
      escape_markup(decision.baselines_text()), items);
}

}  // namespace

std::string render_html(const Decision& decision) {
  const std::string line = decision.last_line();
  // The terminal's text stays where the script cannot run, as on some CI servers.
  return page_head(line) + banner(decision) +
         fmt::format("<main><pre>{}</pre></main>\n<footer>{}</footer>\n",
                     escape_markup(render_text(decision)), escape_markup(line)) +
         data_elements(decision) +
         fmt::format("<script>\"use strict\";\n{}</script>\n</body>\n</html>\n",
                     fmt::join(report_script, ""));
}

std::string render_html_without_verdict(const std::string& line) {
  return fmt::format("{}<header class=\"blocked\"><h1>✗ {}</h1></header>\n</body>\n</html>\n",
                     page_head(line), escape_markup(line));
}

}  // namespace atomicheck::detail::gate
