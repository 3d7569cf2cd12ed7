// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// How a call is carried out, and what it costs.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "atomicheck/results/strategies.hpp"
#include "gate/compare_speed.hpp"
#include "gate/explain/explain.hpp"

namespace atomicheck::detail::gate {
namespace {

// The rows are not the user's own problem, so only a large gain is likely to carry over.
constexpr double least_transferable_gain = 3;

bool is_instruction_class(const Entry& entry) {
  return entry.spec.family == "codegen" && entry.spec.subject == "kokkos" &&
         entry.result.mechanism != Mechanism::none;
}

void add_implementation(const Question& question, const Build& build, Answer& answer) {
  const std::map<Mechanism, std::string> meanings{
      {Mechanism::native, "native: one atomic instruction"},
      {Mechanism::cas_loop, "cas-loop: a loop around compare-exchange"},
      {Mechanism::lock, "locked: it takes a lock"}};
  std::map<Mechanism, std::pair<Names, Names>> classes;  // their calls and architectures
  for (const Entry& entry : build.diagnosis.entries) {
    if (!is_instruction_class(entry) || !question.is_about(entry.spec)) continue;
    auto& [calls, architectures] = classes[entry.result.mechanism];
    add_once(calls, question.type.empty() ? entry.spec.type : entry.spec.call);
    add_once(architectures, entry.spec.variant);
  }
  for (const auto& [mechanism, where] : classes) {
    answer.facts.emplace_back(
        "compiled", fmt::format("{}, for {} on {}", meanings.at(mechanism), listed(where.first, 40),
                                listed(where.second)));
  }
  if (!classes.empty()) return;
  const bool is_gpu = is_among(question.space, {"cuda", "hip"});
  answer.facts.emplace_back(
      "compiled",
      is_shown_locked(question.type, question.space, build)
          ? "locked: other checks show that this type takes a lock"
      : is_gpu
          ? "not recorded; the results of atomicheck-codegen say whether it is native or locked"
          : "not recorded; these results have no checks of its instructions");
}

// The rows of one kind that are about the question's type and space, with this operation.
Measurements rows_about(const Question& question, const Run& run, const char* kind,
                        const std::string& operation) {
  Measurements rows = run.rows;
  std::erase_if(rows, [&](const auto& row) {
    const RowName name(row.first);
    return row.second.rates.empty() || name.kind() != kind || name.axis("op") != operation ||
           name.axis("space") != question.space || name.axis("type") != question.type;
  });
  return rows;
}

void add_costs(const Question& question, const Run& run, Answer& answer) {
  const std::string operation = question.operation();
  const Measurements costs = rows_about(question, run, "cost", operation);
  Names lines;
  for (const auto& [text, row] : costs) {
    const RowName name(text);
    if (name.axis("subject") != "kokkos" || !name.axis("threads").empty()) continue;
    const std::string replaces = name.axis("replaces");
    lines.push_back(
        fmt::format("{} on {}, in the form {}{}", rate_text(median(row.rates)),
                    name.axis("cell") == "own" ? "a cell for each thread" : "one shared cell",
                    name.axis("form"),
                    replaces.empty()    ? ""
                    : replaces == "yes" ? ", replacing the value"
                                        : ", keeping the value"));
  }
  if (!lines.empty()) answer.facts.emplace_back("speed", joined('\n', lines));
  for (const Cliff& cliff : find_cliffs(run.rows)) {
    if (!costs.contains(cliff.slow) || RowName(cliff.slow).axis("subject") != "kokkos") continue;
    add_once(answer.advice,
             fmt::format("For speed, try the {} {}: it was up to {}× as fast.", cliff.axis,
                         cliff.fast_value, with_commas(std::lround(cliff.factor))));
    break;
  }
}

void advise_on_reductions(const Question& question, const Run& run, Answer& answer) {
  const std::string operation = question.operation();
  const Measurements rows =
      rows_about(question, run, "reduce", operation == "add" ? "sum" : operation);
  const auto cases = fastest_strategies(rows, true);
  const auto best =
      std::ranges::max_element(cases, {}, [](const auto& one) { return one.second.gain; });
  if (best == cases.end() || best->second.gain < least_transferable_gain) return;
  add_once(answer.advice,
           fmt::format("To reduce many values by key, try the strategy {}: it was "
                       "up to {}× as fast (cells: {}).",
                       best->second.strategy, with_commas(std::lround(best->second.gain)),
                       RowName(best->first).axis("cells")));
}

}  // namespace

bool is_shown_locked(const std::string& type, const std::string& space, const Build& build) {
  return std::ranges::any_of(build.diagnosis.entries, [&](const Entry& entry) {
    return entry.spec.type == type && entry.spec.space == space &&
           (is_instruction_class(entry)
                ? entry.result.mechanism == Mechanism::lock
                : entry.result.outcome == Outcome::known_defect &&
                      entry.result.defect == "locked-compare-exchange-by-value");
  });
}

void answer_speed(const Question& question, const Build& build, Answer& answer) {
  add_implementation(question, build, answer);
  // One file stands for the ranks of a job.
  Names machines;
  for (const Run* run : build.runs) {
    if (!run->is_benchmark || is_among(run->hardware(), machines)) continue;
    const std::size_t before = answer.facts.size();
    add_costs(question, *run, answer);
    advise_on_reductions(question, *run, answer);
    if (answer.facts.size() == before) continue;
    answer.facts.back().second += "\nin " + run->name();
    machines.push_back(run->hardware());
  }
}

}  // namespace atomicheck::detail::gate
