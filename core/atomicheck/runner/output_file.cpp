// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/runner/output_file.hpp"

#include <limits>

#include "atomicheck/support/files.hpp"
#include "atomicheck/support/own_files.hpp"

namespace atomicheck::detail {

void OutputFile::write(std::string text) {
  if (path_.empty()) return;
  replace_output(path_, text);
  written_ = with_checksum_filled(std::move(text));
}

std::string OutputFile::set_aside_if_taken() const {
  std::error_code absent;
  if (written_.empty() || !std::filesystem::is_regular_file(path_, absent)) return {};
  const std::string text = read_file(path_, std::numeric_limits<std::size_t>::max());
  if (text == written_) return {};
  const std::string other = std::filesystem::path(path_).replace_extension().string() + ".other-" +
                            std::to_string(std::hash<std::string>()(text)) +
                            path_.extension().string();
  replace_output(other, text);
  return "another process also wrote '" + path_.string() + "', and its file is now '" + other +
         "': put %r in the name, and if the launcher tells no rank, set ATOMICHECK_RANK";
}

}  // namespace atomicheck::detail
