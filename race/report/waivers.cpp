// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "race/report/waivers.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>

#include "atomicheck/config/toml_fields.hpp"
#include "atomicheck/support/text.hpp"

namespace atomicheck::race {
namespace {

// Only '*' is special, since labels have brackets.
bool fits(const std::string& pattern, const std::string& text) {
  std::string escaped;
  for (const char letter : pattern) {
    if (letter == '[' || letter == '?' || letter == '\\') escaped += '\\';
    escaped += letter;
  }
  return pattern.empty() || fnmatch(escaped.c_str(), text.c_str(), 0) == 0;
}

}  // namespace

bool Waiver::matches(const Finding& finding) const {
  const auto is_own_line = [this](const std::string& place) {
    const std::string whole = line.find(':') == std::string::npos ? line + ":*" : line;
    return fits(whole, place) || fits("*/" + whole, place);
  };
  return fits(kernel, finding.kernel) && fits(rule, finding.rule) &&
         (view.empty() || (!finding.view.empty() && fits(view, finding.view))) &&
         (line.empty() || std::ranges::any_of(finding.lines, is_own_line));
}

std::string Waiver::description() const {
  detail::Names parts;
  for (const auto& [key, value] :
       {std::pair("kernel", kernel), {"view", view}, {"line", line}, {"rule", rule}}) {
    if (!value.empty()) parts.push_back(fmt::format("{} \"{}\"", key, value));
  }
  return detail::listed(parts);
}

std::vector<Waiver> read_waivers(const std::string& path) {
  const auto file = detail::Fields::read(path, 1);
  file.allow_only({"format", "waiver"});
  std::vector<Waiver> waivers;
  if (!file.has("waiver")) return waivers;
  for (const detail::Fields& table : file.tables("waiver", "[[waiver]]")) {
    table.allow_only({"kernel", "view", "line", "rule", "reason"});
    const auto optional = [&](const char* key) { return table.has(key) ? table.text(key) : ""; };
    const Waiver waiver{optional("kernel"), optional("view"), optional("line"), optional("rule"),
                        table.text("reason")};
    if (waiver.kernel.empty() && waiver.view.empty() && waiver.line.empty())
      table.refuse("kernel", "a waiver needs a kernel, a view or a line");
    waivers.push_back(waiver);
  }
  return waivers;
}

}  // namespace atomicheck::race
