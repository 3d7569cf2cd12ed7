// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gate/outputs.hpp"

#include "atomicheck/support/files.hpp"
#include "atomicheck/support/input_error.hpp"
#include "atomicheck/support/own_files.hpp"
#include "gate/render.hpp"

namespace atomicheck::detail::gate {
namespace {

bool is_html_report(std::string_view start) {
  return start.starts_with("<!DOCTYPE html>") && start.find(html_mark) != std::string_view::npos;
}

bool is_junit_report(std::string_view start) {
  return start.starts_with("<?xml") && start.find(junit_mark) != std::string_view::npos;
}

bool is_markdown_report(std::string_view start) { return start.starts_with(markdown_mark); }

}  // namespace

std::vector<Output> possible_outputs() {
  return {{"--html", "Write a report that works offline", "an HTML report of atomicheck-gate",
           is_html_report, render_html, render_html_without_verdict, true},
          {"--junit", "Write JUnit XML", "a JUnit report of atomicheck-gate", is_junit_report,
           render_junit, render_junit_without_verdict},
          {"--markdown", "Write a summary for a pull request", "a summary of atomicheck-gate",
           is_markdown_report, render_markdown, render_markdown_without_verdict}};
}

void require_safe_outputs(const std::vector<Output>& outputs, std::vector<std::string> inputs) {
  for (const Output& output : outputs) {
    if (output.path->empty())
      throw InputError(std::string(output.flag) + ": the file name is empty");
    require_distinct(*output.path, inputs);
    require_replaceable(*output.path, output.kind_name, output.is_of_kind);
    inputs.push_back(*output.path);
  }
}

// All are rendered first, so that running out of memory leaves none of them written.
void write_outputs(const std::vector<Output>& outputs, const Decision& decision) {
  std::vector<std::string> texts;
  texts.reserve(outputs.size());
  for (const Output& output : outputs)
    texts.push_back(with_checksum_comment(output.render(decision)));
  for (std::size_t i = 0; i < outputs.size(); ++i)
    write_output(*outputs[i].path, std::move(texts[i]));
}

void withdraw_reports(const std::vector<Output>& outputs, const std::string& cause) {
  for (const Output& output : outputs) {
    if (!output.path) continue;
    supersede(*output.path, output.is_of_kind,
              with_checksum_comment(
                  output.render_without_verdict(one_printable_line("NO VERDICT: " + cause))));
  }
}

}  // namespace atomicheck::detail::gate
