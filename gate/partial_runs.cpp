// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The requirement that holds where the policy has none: what was run of a build is not a sample.

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "gate/rules.hpp"

namespace atomicheck::detail::gate {
namespace {

// Instructions are judged alike at every tier.
bool is_smoke(const Run* run) {
  return run->environment.tier == "smoke" && run->suite != Suite::codegen;
}

// As '^cuda/' does. A pattern with no more than these characters cannot look past its match.
bool selects_all_of(const std::string& space, const Run& run) {
  if (!run.partial) return true;
  return !run.filter.empty() &&
         run.filter.find_first_not_of("abcdefghijklmnopqrstuvwxyz^()|/.*") == std::string::npos &&
         Pattern(run.filter, run.path + ": its filter").is_found_in(space + '/');
}

// Those that have a check, and the one on which the build runs its kernels by default.
std::set<std::string> spaces_of(const Group& runs) {
  std::set<std::string> spaces;
  for (const Run* run : runs) {
    for (const Entry* check : run->checks) spaces.insert(check->spec.space);
  }
  std::string devices = runs.front()->environment.kokkos_devices;
  for (char& letter : devices) letter = static_cast<char>(std::tolower(letter));
  for (const char* space : {"cuda", "hip", "sycl", "openmp", "threads"}) {
    if (devices.find(space) == std::string::npos) continue;
    spaces.insert(space);
    break;
  }
  return spaces;
}

// Empty if nothing. Several filters together may select every check.
std::string what_is_lacking(const Group& runs) {
  Group thorough = runs;
  std::erase_if(thorough, is_smoke);
  if (thorough.empty()) return "it ran only at the smoke tier";
  std::set<std::size_t> ids;
  for (const Run* run : thorough) {
    if (!run->partial) return {};
    for (const StoredEntry* check : run->checks) ids.insert(check->id_number);
  }
  const std::size_t all = thorough.front()->suite_checks;
  if (all > 0 && ids.size() >= all) return {};
  for (const std::string& space : spaces_of(thorough)) {
    const auto has_space = [&](const Run* run) { return selects_all_of(space, *run); };
    if (std::none_of(thorough.begin(), thorough.end(), has_space))
      return "a filter left out checks on " + space;
  }
  return {};
}

}  // namespace

void block_partial_runs(const Runs& runs, const Policy& policy, Findings& findings) {
  if (policy.allow_partial || !policy.spaces.empty() || !policy.build_lanes.empty() ||
      !policy.tier.empty()) {
    return;
  }
  std::map<std::string, Group> by_program;
  for (const Run& run : runs.current) {
    // An incomplete run blocks as such.
    if (run.takes_filter() && run.complete) by_program[run.build() + run.program].push_back(&run);
  }
  for (const auto& [key, own] : by_program) {
    const std::string lacking = what_is_lacking(own);
    if (lacking.empty()) continue;
    for (const Run* run : own) {
      findings.block(Kind::partial_run, fmt::format("{} of {}", run->program, run->build_text()),
                     lacking + "\nRun it whole, or give --allow-partial to judge only what ran.",
                     run);
    }
  }
}

}  // namespace atomicheck::detail::gate
