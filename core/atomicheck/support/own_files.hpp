// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The one rule for outputs that the user names. A file of another kind is refused. One of the same
// kind is replaced if its checksum shows that nobody has changed it, and else is first renamed to
// NAME.~1~, so that it is neither lost nor taken for the new run's.

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "atomicheck/support/text.hpp"

namespace atomicheck::detail {

// Each output has this in its first 4 KiB, and writing fills it in.
inline constexpr std::string_view blank_checksum = "atomicheck-checksum-0000000000000000";

// HTML, XML or Markdown, with the blank checksum as a comment after its first line.
std::string with_checksum_comment(std::string markup);

// The text as the file will hold it.
std::string with_checksum_filled(std::string text);

// A file is of a kind if it has that start, and its first 4 KiB hold all texts of one set of marks.
struct OutputKind {
  const char* name;  // such as "a results file"
  std::string_view start;
  std::vector<Names> marks;
};

// These three throw an InputError that names the file and the cause.

// Refuses a file of another kind. An absent or empty file and a stream are not refused.
void require_replaceable(const std::filesystem::path& path, const OutputKind& kind);

// Refuses a stream.
void replace_output(const std::filesystem::path& path, std::string text);

// Appends to a stream, and replaces a file.
void write_output(const std::filesystem::path& path, std::string text);

// Leaves no earlier run's file to be taken for this run's: replaces it, or empties it where that
// fails. Touches no file of another kind, creates none, and reports no error.
void supersede(const std::filesystem::path& path, const OutputKind& kind, std::string text);

}  // namespace atomicheck::detail
