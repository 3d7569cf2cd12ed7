// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Makes the entries of docs/findings.md from the built-in lists of known defects.

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <regex>

#include "atomicheck/defects/known_defects.hpp"
#include "atomicheck/support/files.hpp"

namespace atomicheck::detail {
namespace {

const std::filesystem::path docs = ATOMICHECK_SOURCE "/docs";
const std::string defects_folder = "../core/atomicheck/defects/";

std::string escaped(const std::string& plain) {
  return std::regex_replace(plain, std::regex(R"([*<`]|\b_)"), R"(\$&)");
}

std::string entry_of(const Defect& defect) {
  std::string heading = defect.id;
  for (const char* folder : {"snippets/", "reproducers/"}) {
    const std::string code = defects_folder + folder + defect.id + ".cpp.in";
    if (std::filesystem::exists(docs / code)) heading = '[' + defect.id + "](" + code + ')';
  }
  std::string text = "### " + heading + "\n\n" + escaped(defect.explanation);
  if (!defect.details.empty()) text += '\n' + defect.details;
  if (!defect.link.empty()) text += " See <" + defect.link + ">.";
  return text + "\n**Workaround:** " + escaped(defect.workaround) + "\n\n";
}

TEST(KnownDefects, TheFindingsPageIsCurrent) {
  const std::string page = read_file(docs / "findings.md", 1 << 20);
  std::string current = page.substr(0, page.find("-->\n")) + "-->\n\n";
  for (const auto& [list, title] :
       {std::pair("atomics", "Atomic functions and Views"), std::pair("call_sites", "Call sites"),
        std::pair("containers", "Containers")}) {
    KnownDefects defects;
    defects.add_file(docs / defects_folder / "lists" / (list + std::string(".toml")));
    current += "## " + std::string(title) + "\n\n";
    for (const Defect& defect : defects.all()) current += entry_of(defect);
  }
  current += page.substr(page.find("## Not listed"));
  const KnownDefects built_in = KnownDefects::built_in();
  for (const Defect& defect : built_in.all())
    EXPECT_NE(current.find(entry_of(defect)), std::string::npos) << "no section has " << defect.id;
  if (current == page) return;
  std::ofstream(ATOMICHECK_NEW_FINDINGS) << current;
  ADD_FAILURE() << "docs/findings.md is out of date: copy " ATOMICHECK_NEW_FINDINGS " over it";
}

}  // namespace
}  // namespace atomicheck::detail
