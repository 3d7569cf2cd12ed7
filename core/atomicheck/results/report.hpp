// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "atomicheck/results/check_spec.hpp"
#include "atomicheck/results/environment.hpp"
#include "atomicheck/results/result.hpp"

namespace atomicheck::detail {

enum ExitCode : int { exit_pass = 0, exit_fail = 1, exit_usage = 2, exit_nothing_ran = 3 };

inline constexpr const char* incomplete_run = "the run is incomplete";

// Which checks a program has. Only `full` can stand for a whole space.
enum class Suite : std::uint8_t {
  full,
  short_type_list,
  mpi,
  codegen,
  user_type,
  user_kernel,
  scan,
  race_check,
  planted
};

// As a results file names it.
const char* name_of(Suite suite);

struct Entry {
  CheckSpec spec;
  std::string column;
  bool concurrent = false;
  Result result;
};

// What a list says of a known defect.
struct DefectText {
  std::string id;
  std::string explanation;
  std::string workaround;
  std::string link;
  std::string types;  // in words, if it touches more of them than its checks try
};

// A run, finished or not.
struct Report {
  Environment environment;
  std::string program;
  Suite suite = Suite::full;
  std::size_t suite_checks = 0;  // before any filter or shard
  std::vector<std::string> defect_files;
  std::vector<DefectText> listed_defects;  // built in, and from those files
  std::string filter;
  bool partial = false;  // a filter, ours or GoogleTest's, left checks out
  bool shard = false;    // it has only its rank's part of the checks
  bool strict = false;
  bool complete = false;
  std::string error;  // why no check could run, or none after some point
  std::vector<Entry> entries;
};

struct Verdict {
  ExitCode code = exit_nothing_ran;
  std::string word;  // "pass", "fail", "inconclusive" or "none"
  std::string reason;
  std::map<Outcome, int> counts;
  std::size_t judged_right = 0;
};

bool fails_run(Outcome outcome, bool strict);
Verdict verdict_of(const Report& report);

}  // namespace atomicheck::detail
