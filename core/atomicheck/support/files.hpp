// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace atomicheck::detail {

// A pipe, a device, or the file that this program's own output goes to: not to be replaced.
bool is_stream(const std::filesystem::path& path);

// All of these throw an InputError that names the file and the cause.

[[noreturn]] void refuse_file(const char* verb, const std::filesystem::path& path,
                              const std::string& cause);
[[noreturn]] void refuse_file(const char* verb, const std::filesystem::path& path,
                              int error_number);

std::string read_file(const std::filesystem::path& path, std::size_t size_limit);

// Where the path's links lead, which need not exist. Refuses a stream and a read-only file.
std::filesystem::path writable_target(const std::filesystem::path& path);

// Readers see the old text or the new, never a part of either. Links and permissions stay. This
// replaces whatever is there, so a path that the user names goes through own_files.hpp.
void replace_file(const std::filesystem::path& path, std::string_view text);

void append_to_stream(const std::filesystem::path& path, std::string_view text);

// Refuses an output that is one of the other files under any name, whether or not it exists.
void require_distinct(const std::filesystem::path& output, const std::vector<std::string>& others);

}  // namespace atomicheck::detail
