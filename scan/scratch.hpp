// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace atomicheck::detail::scan {

// For the files that tools read and write. It is made when it is first asked for, and removed
// however the scan ends. Throws an InputError if it cannot be made.
const std::filesystem::path& scratch_folder();

// For a tool that needs it as a file. Returns the path, which the next call may write over.
std::string write_temporary(const char* name, std::string_view bytes);

// Has a scan say why it ends when a time limit or its user stops it.
void report_stopping_signals();

}  // namespace atomicheck::detail::scan
