// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "atomicheck/results/report.hpp"

namespace atomicheck::detail {

// The options of a run that decide a check's outcome.
struct Replay {
  std::string program;
  std::uint64_t seed = 1;
  std::string tier = "release";
  bool strict = false;
  std::vector<std::string> defect_files = {};
};

// A shell command that runs this one check again.
std::string replay_command(const Replay& replay, const std::string& id);

// The outcome, the id and the message.
std::string entry_text(const Entry& entry);

// One line: the verdict, and what it rests on.
std::string verdict_text(const Report& report);

// The causes with an example each, or as much of that as fits the lines.
std::string causes_text(const Report& report, const Replay& replay, int most_lines);

// An operation × type table for each space, the defects, the causes, and the verdict on the last
// line. A failing run leaves out what does not fit the lines, from the top.
std::string summary_text(const Report& report, const Replay& replay = {},
                         int most_lines = std::numeric_limits<int>::max());

std::string counts_text(const std::map<Outcome, int>& counts);

}  // namespace atomicheck::detail
