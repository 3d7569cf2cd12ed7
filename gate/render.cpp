// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// What the outputs share, and the two plain ones.

#include "gate/render.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace atomicheck::detail::gate {
namespace {

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
    text.replace(at, from.size(), to);
  return text;
}

// Code in Markdown holds any text as it is, between more backticks than it has in a row.
std::string backticks_around(const std::string& text, std::string fence) {
  while (text.find(fence) != std::string::npos) fence += fence;
  return fence;
}

std::string fenced(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += indented(line) + '\n';
  const std::string fence = backticks_around(text, "```");
  return fence + "text\n" + text + fence + '\n';
}

std::string code_span(const std::string& line) {
  const std::string fence = backticks_around(line, "`");
  return fence + ' ' + line + ' ' + fence;
}

// Findings of one kind, of which a reader sees only so many.
struct Section {
  std::string title;
  std::vector<std::string> lines = {};
};

void shorten(Section& section, std::size_t most_lines) {
  const std::size_t count = section.lines.size();
  if (count <= most_lines) return;
  section.lines.resize(most_lines);
  section.lines.push_back(fmt::format("and {} more", count - most_lines));
}

// Causes stand for their checks.
Section failure_section(const std::vector<const Finding*>& failures, const Decision& decision) {
  const std::vector<const MergedCause*> causes = decision.blocking_causes();
  Section section{fmt::format("failure ({})", failures.size())};
  if (!causes.empty()) section.title += ", from " + counted(causes.size(), "cause");
  for (const MergedCause* cause : causes) section.lines.push_back(cause_text(*cause, decision));
  for (const Finding* failure : failures) {
    if (!has_a_cause(*failure)) section.lines.push_back(failure->line());
  }
  return section;
}

// Failures first, and then in the order in which they were found.
std::vector<Section> sections_of(const std::vector<Finding>& findings, const Decision& decision,
                                 std::size_t most_lines) {
  constexpr std::size_t most_defects = 50;
  std::vector<Kind> kinds;
  std::map<Kind, std::vector<const Finding*>> by_kind;
  for (const Finding& finding : findings) {
    if (!by_kind.contains(finding.kind))
      kinds.insert(finding.kind == Kind::failure ? kinds.begin() : kinds.end(), finding.kind);
    by_kind[finding.kind].push_back(&finding);
  }
  std::vector<Section> sections;
  for (const Kind kind : kinds) {
    const std::vector<const Finding*>& all = by_kind[kind];
    Section section{fmt::format("{} ({})", name_of(kind), all.size())};
    if (kind == Kind::failure) {
      section = failure_section(all, decision);
    } else {
      for (const Finding* finding : all) section.lines.push_back(finding->line());
    }
    shorten(section,
            kind == Kind::known_defect && !all.front()->blocks ? most_defects : most_lines);
    sections.push_back(std::move(section));
  }
  return sections;
}

}  // namespace

std::string cause_text(const MergedCause& cause, const Decision& decision) {
  const auto blocks = [&](const std::string& id) {
    return decision.findings.blocks_on(Kind::failure, id);
  };
  const Finding& example = decision.findings.blocker(
      Kind::failure,
      blocks(cause.example_id) ? cause.example_id : *std::ranges::find_if(cause.ids, blocks));
  const std::size_t waived = cause.ids.size() - decision.blocking_checks(cause);
  const std::string replay = example.runs.front()->replay(example.subject);
  return fmt::format("{}{}\n{}{} {}\nfor example {}: {}{}", cause.summary,
                     cause.holds.empty() ? "" : '\n' + cause.holds,
                     counted(cause.ids.size(), "failed check"),
                     waived == 0 ? "" : fmt::format(", {} of them waived,", with_commas(waived)),
                     where_text(cause.runs), example.subject, example.text,
                     replay.empty() ? "" : "\nreplay: " + replay);
}

std::string title_of(const Group& group) {
  return fmt::format("{}: {}{}", group.front()->build_text(), group.front()->name(),
                     group.size() == 1 ? "" : fmt::format(" and {} alike", group.size() - 1));
}

std::string indented(const std::string& text) {
  return replace_all(printable(text), "\n", "\n    ");
}

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    if (std::string_view("&<>\"'\n").find(letter) == std::string_view::npos) {
      escaped += letter;
    } else {
      escaped += fmt::format("&#{};", int{letter});
    }
  }
  return escaped;
}

std::string render_text(const Decision& decision) {
  // A log is read from its start, and a terminal from its end, so the causes are at both.
  Section causes{"cause"};
  for (const MergedCause* cause : decision.blocking_causes())
    causes.lines.push_back(cause->summary);
  shorten(causes, 20);
  std::string text;
  if (!decision.findings.notes().empty()) {
    for (const std::string& line : causes.lines) text += "cause: " + indented(line) + '\n';
  }
  for (const bool blocks : {false, true}) {
    for (const Section& section :
         sections_of(blocks ? decision.findings.blocking() : decision.findings.notes(), decision,
                     blocks ? 20 : 8)) {
      text += (blocks ? "BLOCKS: " : "note: ") + section.title + '\n';
      for (const std::string& line : section.lines) text += "  " + indented(line) + '\n';
    }
  }
  return text + decision.last_line() + '\n';
}

std::string render_markdown(const Decision& decision) {
  std::string text = std::string(markdown_mark) + decision.headline() + '\n';
  for (const Section& section : sections_of(decision.findings.blocking(), decision, 15)) {
    text += "\n### Blocks: " + section.title + "\n\n" + fenced(section.lines);
  }
  for (const Section& section : sections_of(decision.findings.notes(), decision, 10)) {
    text += "\n<details><summary>" + section.title + "</summary>\n\n" + fenced(section.lines) +
            "\n</details>\n";
  }
  return text + '\n' + code_span(decision.last_line()) + '\n';
}

std::string render_markdown_without_verdict(const std::string& line) {
  return fmt::format("{}NO VERDICT\n\n{}\n", markdown_mark, code_span(line));
}

}  // namespace atomicheck::detail::gate
