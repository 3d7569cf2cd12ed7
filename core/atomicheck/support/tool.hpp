// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The toolchains' own programs, and the files that they need.

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace atomicheck::detail {

using Command = std::vector<std::string>;

// The first of these that is on PATH. Empty if none is.
std::string first_on_path(const std::vector<std::string>& programs);

// Starts it without a shell, in `folder` if that is given, and hands over each line of its output
// as it comes. Returns why it failed, or an empty text.
std::string run_tool(const Command& command, const std::function<void(std::string_view)>& on_line,
                     const std::filesystem::path& folder = {});

// It is removed with all that it holds. Throws an InputError if it cannot be made.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

// An open file that has no name, and so is gone however the program ends.
using TemporaryFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;
TemporaryFile temporary_file();

}  // namespace atomicheck::detail
