// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gate/outputs.hpp"

#include "atomicheck/support/files.hpp"
#include "atomicheck/support/input_error.hpp"
#include "gate/render.hpp"

namespace atomicheck::detail::gate {

std::vector<Output> possible_outputs() {
  const OutputKind html{"an HTML report of atomicheck-gate", "<!DOCTYPE html>", {{html_mark}}};
  const OutputKind junit{"a JUnit report of atomicheck-gate", "<?xml", {{junit_mark}}};
  const OutputKind markdown{"a summary of atomicheck-gate", markdown_mark, {{markdown_mark}}};
  return {{"--html", "Write a report that works offline", html, render_html,
           render_html_without_verdict, true},
          {"--junit", "Write JUnit XML", junit, render_junit, render_junit_without_verdict},
          {"--markdown", "Write a summary for a pull request", markdown, render_markdown,
           render_markdown_without_verdict}};
}

void require_safe_outputs(const std::vector<Output>& outputs, std::vector<std::string> inputs) {
  for (const Output& output : outputs) {
    if (output.path->empty())
      throw InputError(std::string(output.flag) + ": the file name is empty");
    require_distinct(*output.path, inputs);
    require_replaceable(*output.path, output.kind);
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
    supersede(*output.path, output.kind,
              with_checksum_comment(
                  output.render_without_verdict(one_printable_line("NO VERDICT: " + cause))));
  }
}

}  // namespace atomicheck::detail::gate
