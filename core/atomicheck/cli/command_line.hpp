// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Command lines as tables. Only command_line.cpp sees CLI11, which is slow to compile.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace atomicheck::detail {

struct Option {
  // "--json", or a bare name for the words that follow no flag, of which there must be one.
  std::string name;
  std::string value_name;  // in the help, such as "FILE"
  std::string help;
  // A flag, text, text that may be repeated, a number, a whole number, or bytes such as "4GiB".
  std::variant<bool*, std::optional<std::string>*, std::vector<std::string>*,
               std::optional<double>*, std::optional<int>*, std::optional<std::uint64_t>*>
      value;
};

struct CommandLine {
  std::string program;
  std::string description;
  std::string version;
  std::string footer;
  std::vector<Option> options;
  bool last_value_wins = false;                // otherwise an option that is given twice is refused
  std::vector<std::string>* extras = nullptr;  // receives unknown words, instead of refusing them
};

// False if it only asked for the help or the version, which has then been printed. Throws an
// InputError.
bool parse_command_line(const CommandLine& command_line, int argc, const char* const* argv);

// The value of the last "FLAG VALUE" or "FLAG=VALUE", also on a command line that is refused.
std::string last_value_of(std::string_view flag, const std::vector<std::string>& words);
std::string last_value_of(std::string_view flag, int argc, const char* const* argv);

// What a program's own options left must be for Kokkos, or for the framework with this prefix.
void sort_extras(const std::vector<std::string>& extras, const char* prefix,
                 std::vector<std::string>& framework, std::vector<std::string>& kokkos);

}  // namespace atomicheck::detail
