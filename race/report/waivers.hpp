// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Findings that the application's team has accepted. docs/race-check.md describes the file.

#include <string>
#include <vector>

#include "race/report/finding.hpp"

namespace atomicheck::race {

// An empty member matches everything.
struct Waiver {
  std::string kernel;
  std::string view;
  std::string line;
  std::string rule;
  std::string reason;

  bool matches(const Finding& finding) const;
  std::string description() const;
};

// Throws an InputError that names the line and the cause.
std::vector<Waiver> read_waivers(const std::string& path);

}  // namespace atomicheck::race
