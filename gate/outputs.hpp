// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The report files. None overwrites what someone else wrote, and none outlives a later run.

#include <optional>
#include <string>
#include <vector>

#include "atomicheck/support/own_files.hpp"
#include "gate/decision.hpp"

namespace atomicheck::detail::gate {

struct Output {
  const char* flag;
  const char* help;
  OutputKind kind;
  std::string (*render)(const Decision&);
  std::string (*render_without_verdict)(const std::string& line);
  bool shows_evidence = false;
  std::optional<std::string> path = {};
};

// One for each format, with no path yet.
std::vector<Output> possible_outputs();

// These throw an InputError that names the file and the cause.
void require_safe_outputs(const std::vector<Output>& outputs, std::vector<std::string> inputs);
void write_outputs(const std::vector<Output>& outputs, const Decision& decision);

// Makes each report that an earlier run left say "NO VERDICT", and why. Leaves other files alone.
void withdraw_reports(const std::vector<Output>& outputs, const std::string& cause);

}  // namespace atomicheck::detail::gate
