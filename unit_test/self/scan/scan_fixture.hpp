// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <gmock/gmock.h>

#include <filesystem>

#include "unit_test/self/program.hpp"

namespace atomicheck::testing {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

class Scan : public ::testing::Test {
 protected:
  std::string compile(const std::string& name, const std::string& source,
                      std::vector<std::string> flags = {"-shared"}) const {
    flags.insert(flags.begin(), {ATOMICHECK_COMPILER, "-O2", "-fPIC",
                                 folder.write("source.cpp", source), "-o", folder / name});
    const Finished compiler = run(flags);
    EXPECT_EQ(compiler.code, 0) << compiler.output;
    return folder / name;
  }

  static Finished scan(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), program("atomicheck-scan"));
    return run(arguments);
  }

  static void expect(const Finished& finished, int code, const std::string& text) {
    EXPECT_EQ(finished.code, code) << finished.output;
    EXPECT_THAT(finished.output, HasSubstr(text));
  }

  // Adds a tool that runs that shell command, and sets a PATH that has only such tools.
  std::string path_with(const std::string& tool, const std::string& command) const {
    permissions(std::filesystem::path(folder.write(tool, "#!/bin/sh\n" + command + '\n')),
                std::filesystem::perms::owner_all);
    return "PATH=" + folder / "";
  }

  Folder folder;
  const std::string native =
      "void tally(long* cell, long x) { __atomic_fetch_add(cell, x, __ATOMIC_RELAXED); }";
  const std::string loop =
      "void tally(long* cell, long x) { long old = *cell;"
      "  while (!__atomic_compare_exchange_n(cell, &old, old + x, false, 0, 0)) {} }";
};

}  // namespace atomicheck::testing
