// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <string>
#include <string_view>

#include "atomicheck/support/text.hpp"
#include "gate/decision.hpp"

namespace atomicheck::detail::gate {

// The summary, what holds, where it showed, and one of its blocking checks with any replay command.
std::string cause_text(const MergedCause& cause, const Decision& decision);
// Such as "Kokkos 5.2.2 OPENMP, GNU 12.2.0, x86_64: host (results.json)".
std::string title_of(const Group& group);

std::string escape_markup(std::string_view text);
// Printable, with all lines but the first indented by four spaces.
std::string indented(const std::string& text);

std::string render_text(const Decision& decision);
std::string render_markdown(const Decision& decision);
std::string render_junit(const Decision& decision);
std::string render_html(const Decision& decision);
// The page's JSON, which data.js describes: one element for the overview, and one for each group of
// runs, which is parsed only when it is needed.
std::string data_elements(const Decision& decision);

// Reports that hold only this line, for a run of the gate that came to no verdict.
std::string render_markdown_without_verdict(const std::string& line);
std::string render_junit_without_verdict(const std::string& line);
std::string render_html_without_verdict(const std::string& line);

// Each report has its mark near its start, by which a later run knows that it may replace it.
inline constexpr const char* markdown_mark = "## atomicheck: ";
inline constexpr const char* junit_mark = R"(<testsuites name="atomicheck">)";
inline constexpr const char* html_mark = "<title>atomicheck: ";

}  // namespace atomicheck::detail::gate
