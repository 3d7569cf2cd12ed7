// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gate/diagnosis.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <unordered_set>

#include "atomicheck/defects/known_defects.hpp"

namespace atomicheck::detail::gate {
namespace {

std::vector<DefectText> defect_texts_of(const Group& runs) {
  const KnownDefects built_in = KnownDefects::built_in();
  std::vector<DefectText> all(built_in.all().begin(), built_in.all().end());
  std::set<std::string> seen;
  for (const Run* run : runs) {
    for (const DefectText& text : run->defects) {
      if (seen.insert(text.id).second) all.push_back(text);
    }
  }
  return all;
}

void locate_causes(std::vector<MergedCause>& causes, const Group& runs, const TextPool& texts) {
  std::map<std::string, MergedCause*> by_check;
  for (MergedCause& cause : causes) {
    for (const std::string& id : cause.checks) by_check[id] = &cause;
  }
  std::unordered_map<Text, MergedCause*> by_id;
  for (const Run* run : runs) {
    for (const Checked& check : run->checks) {
      if (check.outcome != Outcome::fail) continue;
      MergedCause*& cause = by_id[check.id];
      if (cause == nullptr) {
        const CheckSpec& spec = texts.spec(check.id);
        cause = by_check.at(spec.id());
        cause->ids.push_back(check.id);
        if (cause->example_run == nullptr || spec == cause->example.spec) {
          cause->example_run = run;
          cause->example_id = check.id;
        }
      }
      if (cause->runs.empty() || cause->runs.back() != run) cause->runs.push_back(run);
    }
  }
}

}  // namespace

std::vector<Entry> entries_of(const Group& runs, const TextPool& texts) {
  std::unordered_set<Text> failed;
  for (const Run* run : runs) {
    for (const Checked& check : run->checks) {
      if (check.outcome == Outcome::fail) failed.insert(check.id);
    }
  }
  std::unordered_map<Text, std::vector<std::pair<Outcome, Text>>> seen;
  std::vector<Entry> entries;
  for (const Run* run : runs) {
    for (std::size_t i = 0; i < run->checks.size(); ++i) {
      const Checked& check = run->checks[i];
      if (check.outcome == Outcome::pass && failed.contains(check.id)) continue;
      const std::pair ending(check.outcome, check.outcome == Outcome::observed       ? check.message
                                            : check.outcome == Outcome::known_defect ? check.defect
                                                                                     : 0);
      auto& endings = seen[check.id];
      if (std::count(endings.begin(), endings.end(), ending) > 0) continue;
      endings.push_back(ending);
      Entry& entry = entries.emplace_back();
      entry.spec = texts.spec(check.id);
      entry.result = Result(check.outcome, texts[check.message]);
      entry.result.mechanism = check.mechanism;
      entry.result.symptom = texts[check.symptom];
      entry.result.defect = texts[check.defect];
      if (run->facts.contains(i)) entry.result.facts = run->facts.at(i);
    }
  }
  return entries;
}

DefectNote Diagnosis::defect(const std::string& id) const {
  for (const DefectNote& shown : defects) {
    if (shown.text.id == id) return shown;
  }
  DefectNote note;
  note.text.id = id;
  for (const DefectText& text : defect_texts) {
    if (text.id == id) note.text = text;
  }
  return note;
}

Diagnosis diagnose(const Group& runs, const TextPool& texts) {
  const std::vector<Entry> entries = entries_of(runs, texts);
  Diagnosis diagnosis;
  diagnosis.defect_texts = defect_texts_of(runs);
  diagnosis.defects = defect_notes(diagnosis.defect_texts, entries);
  for (Cause& cause : find_causes(entries)) diagnosis.causes.push_back({std::move(cause)});
  locate_causes(diagnosis.causes, runs, texts);
  // A file may spell one id in two ways, as "a" and "a/".
  std::erase_if(diagnosis.causes, [](const MergedCause& cause) { return cause.ids.empty(); });
  return diagnosis;
}

std::string description_of(const DefectNote& defect) {
  const DefectText& text = defect.text;
  Names lines{defect.checks.empty() ? "" : defect.reach(), text.explanation,
              text.workaround.empty() ? "" : "Workaround: " + text.workaround, text.link};
  std::erase(lines, "");
  return fmt::format("{}", fmt::join(lines, "\n"));
}

}  // namespace atomicheck::detail::gate
