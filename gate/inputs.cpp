// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "gate/inputs.hpp"

#include <fmt/core.h>

#include <algorithm>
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

Names json_files_in(const std::string& folder) try {
  Names files;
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

}  // namespace

Names files_named(const Names& names, const Names& not_from_folders) {
  std::set<std::filesystem::path> left_out;
  for (const std::string& name : not_from_folders) left_out.insert(identity_of(name));
  std::set<std::filesystem::path> seen;
  Names files;
  for (const std::string& name : names) {
    Names own{name};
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

void refuse_baselines_taken_as_results(const Names& words, const Names& results) {
  for (std::size_t at = 0; at + 2 < words.size(); ++at) {
    const std::string& baseline = words[at + 1];
    const std::string& next = words[at + 2];
    std::error_code absent;
    if (words[at] != "--baseline" || !is_among(next, results) ||
        std::filesystem::is_directory(baseline, absent)) {
      continue;
    }
    for (const std::string& result : results) {
      if (common_start(next, result) >= common_start(next, baseline)) continue;
      throw InputError(fmt::format(
          "'{}' looks like a baseline, but --baseline takes only '{}'. Give a folder, or repeat "
          "--baseline for each file. If it is a result, put -- before it.",
          next, baseline));
    }
  }
}

}  // namespace atomicheck::detail::gate
