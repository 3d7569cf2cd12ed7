// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace atomicheck::detail {

struct SourceLine {
  std::string function;
  std::string place;  // such as "deposit.cpp:41"
};

// The C++ name of a symbol or a type. Empty if it is neither.
std::string cxx_name(const std::string& mangled);

// Not a line of Kokkos, desul, a standard library or atomicheck.
bool is_users_line(std::string_view place);

// For each address, the functions that were inlined there, from the innermost, and then the one
// that holds them. `addr2line` is the program to ask.
std::map<std::uint64_t, std::vector<SourceLine>> inlined_lines(
    const std::string& addr2line, const std::string& file,
    const std::vector<std::uint64_t>& addresses);

// For each address that has one, the innermost line around it that is the user's own.
std::map<std::uint64_t, SourceLine> source_lines(const std::string& addr2line,
                                                 const std::string& file,
                                                 const std::vector<std::uint64_t>& addresses);

}  // namespace atomicheck::detail
