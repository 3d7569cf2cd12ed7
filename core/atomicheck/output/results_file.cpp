// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/output/results_file.hpp"

#include "atomicheck/diagnosis/causes.hpp"
#include "atomicheck/diagnosis/defect_notes.hpp"
#include "atomicheck/output/json.hpp"

namespace atomicheck::detail {

namespace {

std::string list_text(const std::string& key, const std::vector<Json>& items) {
  std::string text = '"' + key + "\": [";
  for (const Json& item : items) text += (&item == items.data() ? "\n" : ",\n") + text_of(item);
  return text + "\n]";
}

std::vector<Json> cause_items(const Report& report) {
  std::vector<Json> items;
  for (const Cause& cause : find_causes(report.entries)) {
    items.push_back({{"summary", cause.summary},
                     {"holds", cause.holds},
                     {"layer", cause.layer},
                     {"operations", cause.operations},
                     {"types", cause.types},
                     {"spaces", cause.spaces},
                     {"example", cause.example.spec.id()},
                     {"checks", cause.checks}});
  }
  return items;
}

std::vector<Json> defect_items(const Report& report) {
  std::vector<Json> items;
  for (const DefectNote& note : defect_notes(report.listed_defects, report.entries)) {
    items.push_back({{"id", note.text.id},
                     {"explanation", note.text.explanation},
                     {"workaround", note.text.workaround},
                     {"link", note.text.link},
                     {"types_in_words", note.text.types},
                     {"effect", note.effect},
                     {"spaces", note.spaces},
                     {"types", note.types},
                     {"operations", note.operations}});
  }
  return items;
}

}  // namespace

// By its keys, since a tool may have reformatted the file. Sorted, `causes` or `checks` is first.
OutputKind results_kind() {
  const Names as_written{"\"format\"", "\"verdict\""};
  return {"a results file",
          "{",
          {as_written, Names{"\"checks\"", "\"outcome\""}, Names{"\"checks\"", "\"causes\""}}};
}

// One check to a line, so that grep and diff work on the file.
std::string results_text(const Report& report) {
  const Verdict verdict = verdict_of(report);
  const Json head{{"format", results_format},
                  {"checksum", blank_checksum},
                  {"complete", report.complete},
                  {"verdict", verdict.word},
                  {"reason", verdict.reason},
                  {"strict", report.strict},
                  {"filter", report.filter},
                  {"partial", report.partial},
                  {"shard", report.shard},
                  {"program", report.program},
                  {"suite", name_of(report.suite)},
                  {"suite_checks", report.suite_checks},
                  {"defect_files", report.defect_files},
                  {"environment", report.environment}};
  std::string text = "{\n";
  for (const auto& field : head.items()) {
    text += text_of(field.key()) + ": " + text_of(field.value()) + ",\n";
  }
  std::vector<Json> checks;
  for (const Entry& entry : report.entries) {
    Json& check = checks.emplace_back(Json{{"id", entry.spec.id()}});
    to_json(check, entry.result);
    to_json(check, entry.spec);
  }
  return text + list_text("causes", cause_items(report)) + ",\n" +
         list_text("defects", defect_items(report)) + ",\n" + list_text("checks", checks) + "\n}\n";
}

void write_results(const std::filesystem::path& path, const Report& report) {
  require_replaceable(path, results_kind());
  replace_output(path, results_text(report));
}

}  // namespace atomicheck::detail
