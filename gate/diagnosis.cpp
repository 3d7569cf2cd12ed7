// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gate/diagnosis.hpp"

#include <algorithm>
#include <set>
#include <unordered_map>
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

void locate_causes(std::vector<MergedCause>& causes, const Group& runs) {
  std::map<std::string, MergedCause*> by_check;
  for (MergedCause& cause : causes) {
    for (const std::string& id : cause.checks) by_check[id] = &cause;
  }
  std::unordered_set<std::string_view> seen;
  for (const Run* run : runs) {
    for (const StoredEntry* check : run->checks) {
      if (check->result.outcome != Outcome::fail) continue;
      MergedCause& cause = *by_check.at(check->spec.id());
      if (cause.runs.empty() || cause.runs.back() != run) cause.runs.push_back(run);
      if (!seen.insert(check->id).second) continue;
      cause.ids.push_back(check->id);
      if (cause.example_run != nullptr && check->spec != cause.example.spec) continue;
      cause.example_run = run;
      cause.example_id = check->id;
    }
  }
}

}  // namespace

std::vector<Entry> entries_of(const Group& runs) {
  std::unordered_set<std::string_view> failed;
  for (const Run* run : runs) {
    for (const StoredEntry* check : run->checks) {
      if (check->result.outcome == Outcome::fail) failed.insert(check->id);
    }
  }
  std::unordered_map<std::string_view, std::set<std::pair<Outcome, std::string_view>>> endings;
  std::vector<Entry> entries;
  for (const Run* run : runs) {
    for (const StoredEntry* check : run->checks) {
      const Result& result = check->result;
      if (result.outcome == Outcome::pass && failed.contains(check->id)) continue;
      std::string_view detail;
      if (result.outcome == Outcome::observed) detail = result.message;
      if (result.outcome == Outcome::known_defect) detail = result.defect;
      if (endings[check->id].insert({result.outcome, detail}).second) entries.push_back(*check);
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

Diagnosis diagnose(const Group& runs) {
  Diagnosis diagnosis;
  diagnosis.entries = entries_of(runs);
  diagnosis.defect_texts = defect_texts_of(runs);
  diagnosis.defects = defect_notes(diagnosis.defect_texts, diagnosis.entries);
  for (Cause& cause : find_causes(diagnosis.entries))
    diagnosis.causes.push_back({std::move(cause)});
  locate_causes(diagnosis.causes, runs);
  // A file may spell one id in two ways, as "a" and "a/".
  std::erase_if(diagnosis.causes, [](const MergedCause& cause) { return cause.ids.empty(); });
  return diagnosis;
}

std::string description_of(const DefectNote& defect) {
  const DefectText& text = defect.text;
  Names lines{defect.checks.empty() ? "" : defect.reach(), text.explanation,
              text.workaround.empty() ? "" : "Workaround: " + text.workaround, text.link};
  std::erase(lines, "");
  return joined('\n', lines);
}

}  // namespace atomicheck::detail::gate
