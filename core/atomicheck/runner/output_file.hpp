// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <filesystem>
#include <string>

namespace atomicheck::detail {

// A run's file, which it writes when it starts and when it ends. Under a launcher that tells no
// rank, several processes have the same path; all but the last to start find that out here. Locks
// would not do, since many parallel file systems have none.
class OutputFile {
 public:
  explicit OutputFile(std::filesystem::path path) : path_(std::move(path)) {}

  // Does nothing if the path is empty. The text must differ from any other process's.
  void write(std::string text);

  // If another process has replaced the file, keeps its text under a new name and returns a message
  // that says so. Otherwise returns an empty one.
  std::string set_aside_if_taken() const;

 private:
  std::filesystem::path path_;
  std::string written_;
};

}  // namespace atomicheck::detail
