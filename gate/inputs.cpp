// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gate/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include "atomicheck/support/input_error.hpp"

namespace atomicheck::detail::gate {
namespace {

std::filesystem::path identity_of(const std::string& name) {
  std::error_code error;
  const std::filesystem::path path = std::filesystem::canonical(name, error);
  return error ? std::filesystem::path(name) : path;
}

std::vector<std::string> json_files_in(const std::string& folder) try {
  std::vector<std::string> files;
  std::filesystem::recursive_directory_iterator entry(
      folder, std::filesystem::directory_options::follow_directory_symlink);
  for (; entry != end(entry); ++entry) {
    if (entry->path().filename().string().starts_with('.')) {
      entry.disable_recursion_pending();
    } else if (entry->path().extension() == ".json" && !entry->is_directory()) {
      files.push_back(entry->path());
    }
  }
  std::sort(files.begin(), files.end());
  return files;
} catch (const std::filesystem::filesystem_error& error) {
  throw InputError(
      fmt::format("cannot read all of the folder '{}': {}", folder, error.code().message()));
}

std::ptrdiff_t common_start(const std::string& a, const std::string& b) {
  return std::mismatch(a.begin(), a.end(), b.begin(), b.end()).first - a.begin();
}

bool could_stand_in_for(const Run& one, const Run& other) {
  if (one.toolchain() != other.toolchain()) return false;
  std::set<Text> ids;
  for (const Checked& check : one.checks) ids.insert(check.id);
  return std::any_of(other.checks.begin(), other.checks.end(),
                     [&](const Checked& check) { return ids.contains(check.id); }) ||
         std::any_of(other.rows.begin(), other.rows.end(),
                     [&](const auto& row) { return one.rows.contains(row.first); });
}

// Its name is more like the baseline's than like the result's, and its time does not say otherwise.
bool belongs_with_baseline(const Run& run, const Run& baseline, const Run& result) {
  constexpr double hour = 3600;
  const auto apart = [&](const Run& other) {
    return std::abs(std::difftime(run.start(), other.start()));
  };
  if (apart(result) < hour && apart(baseline) > 24 * hour) return false;
  return common_start(run.path, baseline.path) > common_start(run.path, result.path);
}

const Run* run_named(const std::vector<Run>& runs, const char* path) {
  const auto found =
      std::find_if(runs.begin(), runs.end(), [&](const Run& run) { return run.path == path; });
  return found == runs.end() ? nullptr : &*found;
}

}  // namespace

std::vector<std::string> files_named(const std::vector<std::string>& names,
                                     const std::vector<std::string>& not_from_folders) {
  std::set<std::filesystem::path> left_out;
  for (const std::string& name : not_from_folders) left_out.insert(identity_of(name));
  std::set<std::filesystem::path> seen;
  std::vector<std::string> files;
  for (const std::string& name : names) {
    std::vector<std::string> own{name};
    if (std::error_code absent; std::filesystem::is_directory(name, absent)) {
      own = json_files_in(name);
      const bool had_files = !own.empty();
      std::erase_if(own,
                    [&](const std::string& file) { return left_out.contains(identity_of(file)); });
      if (own.empty()) {
        throw InputError(fmt::format("the folder '{}' holds no *.json file{}", name,
                                     had_files ? " other than those of the baseline" : ""));
      }
    }
    for (const std::string& file : own) {
      if (seen.insert(identity_of(file)).second) files.push_back(file);
    }
  }
  return files;
}

void refuse_baselines_taken_as_results(std::span<const char* const> words, const Runs& runs) {
  for (std::size_t at = 0; at + 2 < words.size(); ++at) {
    if (words[at] != std::string_view("--baseline")) continue;
    const Run* baseline = run_named(runs.baseline, words[at + 1]);
    const Run* next = run_named(runs.current, words[at + 2]);
    if (baseline == nullptr || next == nullptr) continue;
    for (const Run& later : std::span(next + 1, &runs.current.back() + 1)) {
      if (!belongs_with_baseline(*next, *baseline, later) || !could_stand_in_for(*next, later))
        continue;
      throw InputError(fmt::format(
          "'{}' looks like a baseline, but --baseline takes only '{}'. Give a folder, or repeat "
          "--baseline for each file. If it is a result, put -- before it.",
          next->path, baseline->path));
    }
  }
}

}  // namespace atomicheck::detail::gate
