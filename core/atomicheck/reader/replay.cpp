// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The command that runs one check or row again.

#include <fmt/core.h>

#include <set>

#include "atomicheck/output/summary.hpp"
#include "atomicheck/reader/run.hpp"
#include "atomicheck/support/text.hpp"

namespace atomicheck::detail {
namespace {

// The rows of a user's own problem exist only under its flags. Such a file has one case, and for
// one of the built-in cases those flags do no harm. Nothing for keys that came from a file.
std::optional<std::string> problem_flags(const Measurements& rows) {
  std::set<std::string> cases;
  for (const auto& [text, row] : rows) {
    const RowName name(text);
    if (name.kind() == "bandwidth") continue;
    if (name.kind() != "reduce" || cases.size() > 1) return "";
    if (name.axis("keys") == "file") return std::nullopt;
    std::string flags;
    for (const char* axis : {"op", "type", "keys", "cells", "components", "items"}) {
      if (!name.axis(axis).empty())
        flags += fmt::format(" --{} {}", axis, shell_word(name.axis(axis)));
    }
    cases.insert(flags);
  }
  return cases.size() == 1 ? *cases.begin() : "";
}

}  // namespace

std::string Run::replay(const std::string& id) const {
  if (suite == Suite::scan) return program;  // with its files
  const std::string launcher =
      ranks_on_host == 0 ? "" : fmt::format("mpirun -n {} ", ranks_on_host);
  if (takes_filter()) {
    return launcher +
           replay_command({program, environment.seed, environment.tier, strict, defect_files}, id);
  }
  const std::optional<std::string> flags = is_benchmark ? problem_flags(rows) : std::nullopt;
  if (!flags) return {};
  // Both benchmark programs call themselves atomicheck-bench in their files.
  const std::string name = ranks_on_host > 0 ? "atomicheck-mpi-bench"
                           : program.empty() ? "atomicheck-bench"
                                             : program;
  return fmt::format("{}{}{} --benchmark_filter={}", launcher, shell_word(name), *flags,
                     shell_word('^' + id + '$'));
}

}  // namespace atomicheck::detail
