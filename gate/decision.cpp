// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gate/decision.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "atomicheck/diagnosis/defect_notes.hpp"
#include "atomicheck/support/text.hpp"

namespace atomicheck::detail::gate {
namespace {

std::string first_few(std::vector<std::string> items) {
  constexpr std::size_t most_named = 3;
  const std::size_t count = items.size();
  items.resize(std::min(count, most_named));
  const std::string named = fmt::format("{}", fmt::join(items, ", "));
  return count > most_named ? fmt::format("{} and {} more", named, count - most_named) : named;
}

std::string size_text(const std::vector<Run>& runs) {
  std::size_t checks = 0;
  std::size_t rows = 0;
  for (const Run& run : runs) {
    checks += run.checks.size();
    rows += run.rows.size();
  }
  return fmt::format("{}, {}, {}", counted(runs.size(), "file"), counted(checks, "check"),
                     counted(rows, "benchmark row"));
}

}  // namespace

std::size_t Decision::blocking_checks(const MergedCause& cause) const {
  return std::ranges::count_if(
      cause.ids, [&](const std::string& id) { return findings.blocks_on(Kind::failure, id); });
}

std::vector<const MergedCause*> Decision::blocking_causes() const {
  std::vector<const MergedCause*> causes;
  for (const MergedCause& cause : diagnosis.causes) {
    if (blocking_checks(cause) > 0) causes.push_back(&cause);
  }
  return causes;
}

std::vector<Reservation> Decision::reservations() const {
  std::map<Outcome, std::size_t> outcomes;
  for (const Run& run : runs.current) {
    for (const Entry* check : run.checks)
      outcomes[check->result.outcome] += run.waives(*check) ? 0 : 1;
  }
  std::size_t unclear = 0;
  for (const auto& [key, build] : comparisons) {
    for (const auto& [name, row] : build.rows)
      unclear += row.verdict == Comparison::Verdict::unclear ? 1 : 0;
  }
  std::vector<Reservation> parts;
  const auto add = [&](std::size_t count, const std::string& noun, const std::string& words,
                       bool is_routine = false) {
    if (count > 0)
      parts.push_back(
          {(noun.empty() ? with_commas(count) : counted(count, noun)) + words, is_routine});
  };
  add(outcomes[Outcome::skipped], "", " skipped", true);
  add(outcomes[Outcome::inconclusive], "", " inconclusive");
  add(findings.count_notes(Kind::waived), "", " waived");
  add(findings.count_notes(Kind::known_defect), "known defect", "", true);
  add(std::ranges::count_if(runs.current, &Environment::is_emulated, &Run::environment),
      "emulated run", "");
  add(findings.count_notes(Kind::shared_gpu), "GPU", " shared by ranks");
  add(findings.count_notes(Kind::new_atomic), "new atomic", "");
  add(unclear, "row", " of unclear speed");
  add(findings.count_notes(Kind::no_baseline), "file", " without a baseline");
  add(uncompared_baselines.size(), "baseline", " not compared");
  Names beyond;
  for (const Run& run : runs.current) {
    if (!run.checks.empty()) add_once(beyond, beyond_the_lists(run.environment.kokkos_version));
  }
  for (const std::string& text : beyond) {
    if (!text.empty()) parts.push_back({text, false});
  }
  const auto is_of_stripped_code = [](const Finding& note) {
    return note.kind == Kind::not_compared && !note.runs.empty();
  };
  add(std::ranges::count_if(findings.notes(), is_of_stripped_code), "stripped scan",
      " not compared in full");
  return parts;
}

std::string Decision::headline() const {
  std::string line = findings.blocked()
                         ? "BLOCKED: " + counted(findings.blocking().size(), "reason")
                         : "RELEASE: nothing blocks";
  line += "; " + size_text(runs.current);
  if (!partial_runs.empty()) line += "; partial: " + first_few(partial_runs);
  if (const std::size_t causes = blocking_causes().size())
    line += "; " + counted(causes, "cause") + " of failure";
  const char* separator = "; ";
  for (const Reservation& reservation : reservations())
    line += std::exchange(separator, ", ") + reservation.text;
  return line;
}

std::string Decision::baselines_text() const {
  Names paired;
  for (const Run& run : runs.current) {
    if (run.paired_with) add_once(paired, "Kokkos " + run.paired_with->kokkos_version);
  }
  if (runs.baseline.empty() && paired.empty()) return "no baseline";
  std::vector<std::string> compared;
  std::vector<std::string> not_compared;
  for (const Run& baseline : runs.baseline) {
    const bool was_compared =
        std::count(uncompared_baselines.begin(), uncompared_baselines.end(), &baseline) == 0;
    const char* limit = !baseline.complete ? " (incomplete)" : baseline.partial ? " (partial)" : "";
    (was_compared ? compared : not_compared).push_back(baseline.path + limit);
  }
  std::vector<std::string> parts;
  if (!paired.empty()) parts.push_back("timed in turns with " + first_few(paired));
  if (!compared.empty()) parts.push_back("compared with " + first_few(compared));
  if (!not_compared.empty()) parts.push_back("not compared with " + first_few(not_compared));
  return fmt::format("{}", fmt::join(parts, "; "));
}

std::string Decision::last_line() const {
  return one_printable_line(headline() + "; " + baselines_text());
}

Decision decide(const Runs& runs, const Policy& policy, const std::string& today) {
  Decision decision{runs, Findings(policy, today)};
  Findings& findings = decision.findings;
  judge_runs(runs, policy, findings);

  const std::vector<Group> jobs = find_jobs(runs.current);
  judge_jobs(jobs, findings);
  decision.groups = compare_nodes(jobs, findings);
  decision.partial_runs = judge_requirements(jobs, policy, findings);
  block_partial_runs(runs, policy, findings);
  findings.block_expired_waivers();

  decision.comparisons = compare_speed(runs, policy);
  ComparedCounts compared = compare_checks(runs, policy, findings);
  compared.merge(compare_race_checks(runs, findings));
  compared.merge(judge_speed(runs, decision.comparisons, policy, findings));
  decision.uncompared_baselines = judge_baselines(runs, compared, policy, findings);

  decision.diagnosis = diagnose(group_of(runs.current));
  findings.describe_defects(decision.diagnosis);
  return decision;
}

std::string one_printable_line(const std::string& text) {
  std::string line = printable(text);
  std::replace(line.begin(), line.end(), '\n', ' ');
  return line;
}

}  // namespace atomicheck::detail::gate
