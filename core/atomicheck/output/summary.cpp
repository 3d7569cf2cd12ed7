// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/output/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <sstream>

#include "atomicheck/diagnosis/causes.hpp"
#include "atomicheck/diagnosis/defect_notes.hpp"
#include "atomicheck/support/text.hpp"

namespace atomicheck::detail {
namespace {

constexpr std::size_t screen_width = 120;
constexpr std::string_view marks = "-ou.k?F";  // in the order of Outcome
constexpr std::string_view legend =
    ". pass   F fail   k known defect   ? inconclusive   u unexposed   o observed   - skipped\n";

std::string upper_case(std::string text) {
  for (char& letter : text) letter = static_cast<char>(std::toupper(letter));
  return text;
}

// In order of first appearance.
std::size_t index_in(std::vector<std::string>& names, const std::string& name) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found != names.end()) return found - names.begin();
  names.push_back(name);
  return names.size() - 1;
}

std::string wrapped(const std::vector<std::string>& words, std::size_t indent) {
  std::string text;
  std::size_t width = indent;
  for (const std::string& word : words) {
    if (width > indent && width + 1 + word.size() > screen_width) {
      text += '\n' + std::string(indent, ' ');
      width = indent;
    }
    text += ' ' + word;
    width += 1 + word.size();
  }
  return text;
}

// Each mark is the worst outcome of its checks. Types with the same marks share a row.
std::string table_text(const Report& report, const std::string& space) {
  std::vector<std::string> columns;
  std::vector<std::string> types;
  std::map<std::pair<std::size_t, std::size_t>, Outcome> worst;
  for (const Entry& entry : report.entries) {
    if (entry.spec.space != space || entry.column.empty()) continue;
    Outcome& outcome = worst[{index_in(types, entry.spec.type), index_in(columns, entry.column)}];
    outcome = std::max(outcome, entry.result.outcome);
  }
  if (worst.empty()) return {};

  std::vector<std::string> rows;
  std::map<std::size_t, std::vector<std::string>> types_of_row;
  for (std::size_t type = 0; type < types.size(); ++type) {
    std::string row;
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const auto found = worst.find({type, column});
      const char mark = found == worst.end() ? ' ' : marks[static_cast<std::size_t>(found->second)];
      row += fmt::format("{:^{}} ", mark, columns[column].size());
    }
    types_of_row[index_in(rows, row)].push_back(types[type]);
  }
  std::string text = fmt::format("{}  {}\n", fmt::join(columns, " "), upper_case(space));
  for (const auto& [row, names] : types_of_row)
    text += rows[row] + wrapped(names, rows[row].size()) + '\n';
  return text + '\n';
}

std::string defects_text(const Report& report) {
  std::string text;
  Names shown;
  for (const DefectNote& note : defect_notes(report.listed_defects, report.entries)) {
    shown.push_back(note.text.id);
    text +=
        fmt::format("known defect {} ({}): {}\n  effect: {}\n  workaround: {}{}{}\n", note.text.id,
                    note.checks.size(), note.text.explanation, note.reach(), note.text.workaround,
                    note.text.link.empty() ? "" : " See ", note.text.link);
  }
  for (const DefectText& defect : report.listed_defects) {
    const auto passed = std::count_if(report.entries.begin(), report.entries.end(),
                                      [&](const Entry& e) { return e.result.defect == defect.id; });
    if (passed == 0 || is_among(defect.id, shown)) continue;
    text += fmt::format("listed defect {} did not show in {} of its checks\n", defect.id, passed);
  }
  return text;
}

std::string defect_count_text(const Report& report) {
  const std::size_t count = defect_notes({}, report.entries).size();
  return count == 0
             ? ""
             : fmt::format("Known defects that showed: {}. --verbose explains them.\n", count);
}

std::string example_text(const Entry& example, const Replay& replay) {
  constexpr std::size_t most_message_lines = 6;
  Names lines = split_at('\n', example.result.message);
  if (lines.size() > most_message_lines) {
    lines.erase(lines.begin() + most_message_lines - 2, lines.end() - 1);
    lines.insert(lines.end() - 1, "...");
  }
  std::string text = "  example: " + example.spec.id() + '\n';
  for (const std::string& line : lines) text += "    " + line + '\n';
  if (replay.program.empty()) return text;
  return text + "    to see it again: " + replay_command(replay, example.spec.id()) + '\n';
}

// How much of what there is to check was checked, and how hard.
std::string extent_text(const Report& report) {
  const std::size_t ran = report.entries.size();
  std::string text = ran == report.suite_checks ? "all " : with_commas(ran) + " of ";
  text += with_commas(report.suite_checks) + " checks";
  if (report.suite == Suite::short_type_list) text += " of a short type list";
  if (report.suite == Suite::user_type) text += " of this type";
  if (report.environment.tier == "smoke") text += ", at the smoke tier";
  return text;
}

}  // namespace

std::string entry_text(const Entry& entry) {
  const Result& result = entry.result;
  std::string text =
      upper_case(std::string(name_of(result.outcome))) + ' ' + entry.spec.id() + '\n';
  std::istringstream lines(result.message);
  for (std::string line; std::getline(lines, line);) text += "  " + line + '\n';
  return printable(text);
}

std::string replay_command(const Replay& replay, const std::string& id) {
  std::string command = fmt::format("{} --filter {} --seed {}", shell_word(replay.program),
                                    shell_word('^' + id + '$'), replay.seed);
  if (replay.tier != "release") command += " --tier " + shell_word(replay.tier);
  if (replay.strict) command += " --strict";
  for (const std::string& file : replay.defect_files)
    command += " --known-defects " + shell_word(file);
  return command;
}

std::string counts_text(const std::map<Outcome, int>& counts) {
  std::vector<std::string> parts;
  for (const Outcome outcome :
       {Outcome::pass, Outcome::fail, Outcome::known_defect, Outcome::inconclusive,
        Outcome::unexposed, Outcome::observed, Outcome::skipped}) {
    const int count = counts.contains(outcome) ? counts.at(outcome) : 0;
    if (count > 0 || outcome == Outcome::pass || outcome == Outcome::fail ||
        outcome == Outcome::inconclusive) {
      parts.push_back(fmt::format("{} {}", count, name_of(outcome)));
    }
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string causes_text(const Report& report, const Replay& replay, int most_lines) {
  const std::vector<Cause> causes = find_causes(report.entries);
  const int count = static_cast<int>(causes.size());
  std::string text = count > 1 ? fmt::format("{} causes:\n", count) : "";
  for (int index = 0; index < count; ++index) {
    const Cause& cause = causes[index];
    const int later = count - index - 1;
    if (later > 0 && count_lines(text) + 2 > most_lines) {
      return printable(text + fmt::format("and {} more, which --verbose prints\n", later + 1));
    }
    text += fmt::format("{} {}{}{} ({} check{})\n",
                        count == 1 ? "1 cause:" : std::to_string(index + 1) + '.', cause.summary,
                        cause.holds.empty() ? "" : " ", cause.holds,
                        with_commas(cause.checks.size()), cause.checks.size() == 1 ? "" : "s");
    const std::string example = example_text(cause.example, replay);
    if (count_lines(text + example) + later <= most_lines) text += example;
  }
  return printable(text);
}

std::string summary_text(const Report& report, const Replay& replay, int most_lines) {
  std::vector<std::string> spaces;
  for (const Entry& entry : report.entries) index_in(spaces, entry.spec.space);
  std::string tables;
  for (const std::string& space : spaces) tables += table_text(report, space);
  if (!tables.empty()) tables = '\n' + tables.append(legend);

  std::string causes = causes_text(report, replay, most_lines - 3);
  if (!causes.empty()) causes.insert(0, "\n");
  const std::string end = causes + verdict_text(report);
  const auto fits = [&](const std::string& start) {
    return verdict_of(report).code != exit_fail || count_lines(start + end) <= most_lines;
  };
  std::string known = defects_text(report);
  if (!fits(tables + known)) known = defect_count_text(report);
  return printable(fits(tables + known) ? tables + known : known) + end;
}

std::string verdict_text(const Report& report) {
  const Verdict verdict = verdict_of(report);
  // The gate releases such a run only beside others, or if it is told to.
  const bool is_partial = report.partial || report.shard ||
                          (report.environment.tier == "smoke" && report.suite != Suite::codegen);
  std::string text =
      fmt::format("{}{}: {}; {}", verdict.code == exit_pass && is_partial ? "PARTIAL " : "",
                  verdict.code == exit_nothing_ran ? "NO VERDICT" : upper_case(verdict.word),
                  counts_text(verdict.counts), extent_text(report));
  if (report.suite == Suite::codegen) {
    text += "; calls whose instructions were judged right: " + with_commas(verdict.judged_right);
  }
  if (verdict.counts.contains(Outcome::known_defect)) {
    text += report.strict ? "; --strict excuses no known defect" : "; known defects are excused";
  }
  if (report.environment.is_emulated()) text += "; " + report.environment.emulation_text();
  const std::string beyond = beyond_the_lists(report.environment.kokkos_version);
  if (!beyond.empty()) text += "; " + beyond;
  if (!verdict.reason.empty()) text += "; " + verdict.reason;
  std::replace(text.begin(), text.end(), '\n', ' ');
  return printable(text) + '\n';
}

}  // namespace atomicheck::detail
