// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gate/explain/explain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "gate/render.hpp"

namespace atomicheck::detail::gate {
namespace {

// What holds for one build says nothing of another.
std::vector<Build> builds_of(const Group& runs) {
  std::vector<Build> builds;
  for (Group& own : group_by(runs, std::mem_fn(&Run::build))) {
    // The first run names the build and its GPU, which must be one that was checked.
    std::stable_partition(own.begin(), own.end(),
                          [](const Run* run) { return !run->is_benchmark; });
    builds.push_back({own, diagnose(own)});
  }
  return builds;
}

Names spaces_of(const Build& build) {
  Names spaces;
  for (const Entry& entry : build.diagnosis.entries) add_once(spaces, entry.spec.space);
  for (const Run* run : build.runs) {
    for (const auto& [name, row] : run->rows) add_once(spaces, RowName(name).axis("space"));
  }
  return spaces;
}

std::string labelled(const std::string& label, const std::string& text) {
  std::string lines;
  for (const std::string& line : split_at('\n', printable(text)))
    lines += fmt::format("  {:<10} {}\n", lines.empty() ? one_printable_line(label) : "", line);
  return lines;
}

std::string answer_text(const Question& question, const Build& build) {
  Answer answer;
  answer_safety(question, build, answer);
  if (!build.runs.empty()) answer_speed(question, build, answer);
  std::string text =
      one_printable_line(fmt::format(
          "{}{} of {} on {}: {}", question.subject.empty() ? "" : question.subject + ' ',
          question.call.empty() ? "the checked operations" : question.call,
          question.type.empty() ? "the checked types" : question.type,
          question.space.empty() ? "any space" : question.space, answer.verdict)) +
      '\n';
  if (!build.runs.empty())
    text += labelled("build", build.runs.front()->build_text() + '\n' + where_text(build.runs));
  for (const auto& [label, fact] : answer.facts) text += labelled(label, fact);
  return text + labelled("to do", joined('\n', answer.advice));
}

}  // namespace

std::string explain(const std::string& words, const std::vector<Run>& runs) {
  Group of_calls = group_of(runs);
  std::erase_if(of_calls, [](const Run* run) { return run->is_about_kernels(); });
  const std::vector<Entry> entries = entries_of(of_calls);
  Names answers;
  for (const Build& build : builds_of(of_calls)) {
    const Question asked =
        parse_question(words, entries, build.runs.front()->environment.architecture);
    for (const std::string& space : spaces_of(build)) {
      if (!asked.space.empty() && space != asked.space) continue;
      Question question = asked;
      question.space = space;
      answers.push_back(answer_text(question, build));
    }
  }
  if (answers.empty()) answers.push_back(answer_text(parse_question(words, entries, ""), {}));
  return joined('\n', answers);
}

}  // namespace atomicheck::detail::gate
