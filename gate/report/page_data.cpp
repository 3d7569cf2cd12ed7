// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "atomicheck/output/json.hpp"
#include "atomicheck/results/names.hpp"
#include "atomicheck/results/strategies.hpp"
#include "gate/render.hpp"

namespace atomicheck::detail::gate {
namespace {

// With no '<' left, nothing in it can end the element.
std::string data_element(const std::string& id, const std::string& json) {
  std::string text = fmt::format(R"(<script type="application/json" id="{}">)", id);
  for (const char letter : json) letter == '<' ? text += "\\u003c" : text += letter;
  return text + "</script>\n";
}

// The page's own outcomes, which follow those of the enum Outcome.
enum Mark : int { lost = static_cast<int>(Outcome::fail) + 1, worse, waived, outcome_count };

// The parts of a replay command between which its id goes. A command may have no id, or be empty.
Json replay_around_id(const Run& run) {
  const std::string one = run.replay("a");
  const std::string other = run.replay("b");
  const auto id = std::mismatch(one.begin(), one.end(), other.begin()).first;
  if (id == one.end()) return Json::array({one});
  return Json::array({std::string(one.begin(), id), std::string(id + 1, one.end())});
}

std::string scope_of(const Run& run) {
  std::string scope = run.is_benchmark                 ? "benchmarks"
                      : run.takes_filter()             ? run.environment.tier + " tier"
                      : run.suite == Suite::scan       ? "a scanned program"
                      : run.suite == Suite::race_check ? "the races of an application"
                      : run.is_about_kernels()         ? "an application's kernel"
                                                       : "an application's type";
  if (run.shard) scope += ", one shard";
  if (run.partial && run.takes_filter())
    scope += run.filter.empty() ? ", filtered" : ", filtered by " + run.filter;
  return run.complete ? scope : scope + ", incomplete";
}

Names names_of_runs(const Group& runs) {
  Names names(runs.size());
  std::transform(runs.begin(), runs.end(), names.begin(), std::mem_fn(&Run::name));
  return names;
}

Json rows_json(const Run& run, const Comparisons& comparisons) {
  std::map<std::string, Json> cliffs;
  for (const Cliff& cliff : find_cliffs(run.rows))
    cliffs[cliff.slow] = {{"factor", cliff.factor}, {"than", cliff.axis + ' ' + cliff.fast_value}};
  auto fastest = fastest_strategies(run.rows, false);
  Json rows = Json::array();
  for (const auto& [name, row] : run.rows) {
    if (row.rates.empty()) continue;
    Json& json = rows.emplace_back(
        Json{{"name", name}, {"rate", median(row.rates)}, {"spread", spread(row.rates)}});
    if (RowName(name).kind() == "reduce")
      json["fastest"] = fastest[RowName(name).with("strategy", "").text()].strategy;
    if (cliffs.contains(name)) json["cliff"] = cliffs[name];
    if (const Comparison* change = find_comparison(comparisons, run, name)) {
      json["change"] = {{"verdict", name_of(change->verdict)},
                        {"before", change->before},
                        {"after", change->after},
                        {"text", change->text()}};
    }
  }
  return rows;
}

class PageData {
 public:
  explicit PageData(const Decision& decision) : decision_(decision) {
    number_of("");
    for (std::size_t i = 0; i < decision.groups.size(); ++i) {
      for (const Run* run : decision.groups[i]) places_[run] = i;
    }
    for (const Run& baseline : decision.runs.baseline) {
      for (const StoredEntry* check : baseline.checks) baseline_checks_[check->id] = check;
    }
  }

  std::string elements() {
    std::string html;
    Json report{{"runs", Json::array()}, {"causes", causes()}, {"defects", defects()}};
    report["findings"] = findings();
    for (std::size_t i = 0; i < decision_.groups.size(); ++i) {
      const Run& run = *decision_.groups[i].front();
      const Json rows = rows_json(run, decision_.comparisons);
      std::vector<int> counts(outcome_count);
      html +=
          data_element(fmt::format("run{}", i),
                       fmt::format(R"({{"environment":{},"replay":{},"checks":[{}],"rows":{}}})",
                                   text_of(run.environment), text_of(replay_around_id(run)),
                                   checks(run, marks_[i], counts), text_of(rows)));
      report["runs"].push_back(summary(i, counts, rows));
    }
    for (const Alias& alias : other_names()) report["aliases"][alias.typed] = alias.id;
    report["specs"] = specs_;
    report["texts"] = std::move(page_texts_);
    return html + data_element("report", text_of(report));
  }

 private:
  using Marks = std::map<std::string, Mark>;  // by id

  std::size_t number_of(const std::string& text) {
    const auto [place, is_new] = numbers_.try_emplace(text, page_texts_.size());
    if (is_new) page_texts_.push_back(place->first);
    return place->second;
  }

  // The grid has a cell for each operation, and for each expression and container.
  void add_spec(const StoredEntry& check) {
    const auto [place, is_new] = specs_.try_emplace(std::to_string(number_of(check.id)));
    if (!is_new) return;
    const CheckSpec& spec = check.spec;
    const std::string& cell =
        spec.topic.kind == Topic::Kind::call ? spec.topic.operation : spec.call;
    for (const std::string& part :
         {spec.space, spec.family, spec.subject, spec.call, cell, spec.type, spec.variant})
      place->second.push_back(number_of(part));
  }

  // Those of the run, and those that it has lost. Counts each under the outcome that the page
  // shows.
  std::string checks(const Run& run, Marks marks, std::vector<int>& counts) {
    std::string json;
    const auto add = [&](const StoredEntry& check, int outcome, const std::string& rest) {
      ++counts[outcome];
      add_spec(check);
      json +=
          fmt::format("{}[{},{}{}]", json.empty() ? "" : ",", number_of(check.id), outcome, rest);
    };
    for (std::size_t i = 0; i < run.checks.size(); ++i) {
      const StoredEntry& check = *run.checks[i];
      const Result& result = check.result;
      const auto mark = marks.extract(check.id);
      const int outcome = run.waives(check) ? waived
                          : !mark.empty() && result.outcome <= Outcome::pass
                              ? mark.mapped()
                              : static_cast<int>(result.outcome);
      add(check, outcome,
          fmt::format(",{},{},{},{}", number_of(result.message), number_of(result.defect),
                      number_of(fact(result, "kernel")),
                      run.evidence.empty() ? "{}" : run.evidence[i]));
    }
    for (const auto& [id, mark] : marks) {
      if (mark == lost) add(*baseline_checks_.at(id), lost, "");
    }
    return json;
  }

  Json summary(std::size_t place, const std::vector<int>& counts, const Json& rows) {
    const Group& group = decision_.groups[place];
    const Run& run = *group.front();
    std::map<std::string, int> verdicts;
    for (const Json& row : rows) {
      if (row.contains("change")) ++verdicts[row["change"]["verdict"]];
    }
    const bool was_compared = !verdicts.empty();
    return {{"build", run.build_text()},
            {"buildKey", number_of(run.build())},
            {"program", number_of(run.program)},
            {"name", run.name()},
            {"members", names_of_runs(group)},
            {"scope", scope_of(run)},
            {"blocks", blocking_places_.contains(place)},
            {"counts", counts},
            {"checks", run.checks.size()},
            {"suiteChecks", run.suite_checks},
            {"rows", rows.size()},
            {"wrongRows", run.rows.size() - rows.size()},
            {"slower", verdicts[name_of(Comparison::Verdict::slower)]},
            {"compared", was_compared}};
  }

  std::set<std::size_t> places_of(const Group& runs) const {
    std::set<std::size_t> places;
    for (const Run* run : runs) {
      if (places_.contains(run)) places.insert(places_.at(run));
    }
    return places;
  }

  Json causes() {
    Json list = Json::array();
    for (const MergedCause& cause : decision_.diagnosis.causes) {
      Json ids = Json::array();
      for (const std::string& id : cause.ids) ids.push_back(number_of(id));
      list.push_back(
          {{"summary", cause.summary},
           {"holds", cause.holds},
           {"blocks", decision_.blocking_checks(cause) > 0},
           {"checks", ids},
           {"runs", places_of(cause.runs)},
           {"example", {{"run", places_.at(cause.example_run)}, {"id", cause.example_id}}}});
    }
    return list;
  }

  Json defects() const {
    Names named;
    std::map<std::pair<Kind, std::string>, Group> runs;
    for (const Finding& note : decision_.findings.notes()) {
      if (note.kind != Kind::known_defect && note.kind != Kind::defect_gone) continue;
      add_once(named, note.subject);
      runs[{note.kind, note.subject}] = note.runs;
    }
    Json list = Json::array();
    for (const std::string& id : named) {
      const DefectNote defect = decision_.diagnosis.defect(id);
      const auto blocks = [&](const std::string& check) {
        return decision_.findings.blocks_on(Kind::known_defect, check) ||
               decision_.findings.blocks_on(Kind::new_defect, check);
      };
      const std::string types =
          defect.text.types.empty() ? listed(defect.types) : defect.text.types;
      const std::string touches =
          fmt::format("{} on {}, on {}", listed(defect.operations), types, listed(defect.spaces));
      list.push_back({{"id", id},
                      {"explanation", defect.text.explanation},
                      {"workaround", defect.text.workaround},
                      {"link", defect.text.link},
                      {"effect", defect.effect},
                      {"touches", defect.checks.empty() ? "" : touches},
                      {"blocks", std::any_of(defect.checks.begin(), defect.checks.end(), blocks)},
                      {"isOfAllLocks", !defect.text.types.empty()},
                      {"runs", places_of(runs[{Kind::known_defect, id}])},
                      {"goneIn", places_of(runs[{Kind::defect_gone, id}])},
                      {"checks", defect.checks.size()}});
    }
    return list;
  }

  // The run that stands in for a baseline, and so lacks its check: at best one with the same space.
  std::optional<std::size_t> successor_of(const Run& baseline, const std::string& id) {
    const std::string space = baseline.is_benchmark ? "" : baseline_checks_.at(id)->spec.space;
    const auto [known, is_new] = successors_.try_emplace({&baseline, space});
    int best = -1;
    for (std::size_t i = 0; is_new && i < decision_.groups.size(); ++i) {
      const Run& run = *decision_.groups[i].front();
      if (!run.is_of_same_kind(baseline) || run.platform() != baseline.platform()) continue;
      const bool has_space = std::ranges::any_of(
          run.checks, [&](const Entry* check) { return check->spec.space == space; });
      const int likeness = (run.toolchain() == baseline.toolchain() ? 4 : 0) + (has_space ? 2 : 0) +
                           (run.hardware() == baseline.hardware() ? 1 : 0);
      if (likeness > best) known->second = i;
      best = std::max(best, likeness);
    }
    return known->second;
  }

  // Also notes which runs block, and which of their checks are lost or have got worse.
  Json findings() {
    std::map<std::string, std::size_t> by_name;
    for (const auto& [run, place] : places_) by_name[run->name()] = place;
    Json list = Json::array();
    for (const auto* all : {&decision_.findings.blocking(), &decision_.findings.notes()}) {
      for (const Finding& finding : *all) {
        const Kind kind = finding.kind_unless_waived;
        const bool is_lost = kind == Kind::lost_check || kind == Kind::no_longer_run;
        std::set<std::size_t> places = places_of(finding.runs);
        if (by_name.contains(finding.subject)) places.insert(by_name[finding.subject]);
        for (const Run* run : finding.runs) {
          const auto place = is_lost ? successor_of(*run, finding.subject) : std::nullopt;
          if (place && places.insert(*place).second && !run->is_benchmark)
            marks_[*place][finding.subject] = lost;
        }
        for (const std::size_t place : places) {
          if (finding.blocks) blocking_places_.insert(place);
          if (kind == Kind::slow_path) marks_[place][finding.subject] = worse;
        }
        // Causes and defects have lists of their own.
        if (has_a_cause(finding) || (finding.kind == Kind::known_defect && !finding.blocks))
          continue;
        list.push_back({{"blocks", finding.blocks},
                        {"kind", name_of(finding.kind)},
                        {"subject", finding.subject},
                        {"text", finding.text},
                        {"where", where_text(finding.runs)},
                        {"runs", places}});
      }
    }
    return list;
  }

  const Decision& decision_;
  std::unordered_map<std::string_view, const StoredEntry*> baseline_checks_;
  std::map<const Run*, std::size_t> places_;  // of each run's group
  std::map<std::pair<const Run*, std::string>, std::optional<std::size_t>> successors_;
  std::set<std::size_t> blocking_places_;
  std::map<std::size_t, Marks> marks_;  // by place
  std::unordered_map<std::string, std::size_t> numbers_;
  std::map<std::string, std::vector<std::size_t>> specs_;  // by the number of an id
  Json page_texts_ = Json::array();
};

}  // namespace

std::string data_elements(const Decision& decision) { return PageData(decision).elements(); }

}  // namespace atomicheck::detail::gate
