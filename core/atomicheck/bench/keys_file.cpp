// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/bench/keys_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <optional>

#include "atomicheck/support/files.hpp"
#include "atomicheck/support/input_error.hpp"
#include "atomicheck/support/text.hpp"

namespace atomicheck::detail::bench {
namespace {

constexpr std::size_t most_keys_file_bytes = 1 << 30;
constexpr int largest_key = INT32_MAX - 1;

// Without its comment, and the blanks at both ends.
std::string_view content_of(std::string_view line) {
  line = line.substr(0, line.find('#'));
  line.remove_prefix(std::min(line.find_first_not_of(" \t"), line.size()));
  return line.substr(0, line.find_last_not_of(" \t") + 1);
}

std::string without_quotes(std::string_view word) {
  if (word.size() > 1 && word.starts_with('"') && word.ends_with('"'))
    word = word.substr(1, word.size() - 2);
  return std::string(word);
}

// NumPy and MATLAB save whole numbers as 1.0e+00.
std::optional<double> number_in(const std::string& word) {
  char* end = nullptr;
  const double number = std::strtod(word.c_str(), &end);
  if (word.empty() || end != word.data() + word.size()) return std::nullopt;
  return number;
}

bool has_columns(const std::string& word) {
  return word.find_first_of(",;\t") != std::string::npos;
}

// Of a single column. A mark for a missing key is none.
bool is_column_name(const std::string& word) {
  return std::isalpha(static_cast<unsigned char>(word[0])) != 0 && !has_columns(word) &&
         !number_in(word) && !is_among(word, {"NA", "N/A", "None", "NULL", "null"});
}

int key_in(const std::string& word, const std::string& path, int line) {
  const double key = number_in(word).value_or(-1);
  if (key >= 0 && key <= largest_key && key == std::floor(key)) return static_cast<int>(key);
  throw InputError(fmt::format(
      "{}:{}: '{}' is no key. The file must be UTF-8, with one whole number from 0 to {} a line.{}",
      printable(path), line, printable(word.substr(0, 40)), largest_key,
      has_columns(word) ? " Save only the column of keys; pandas needs index=False." : ""));
}

}  // namespace

std::vector<int> read_keys(const std::string& path) {
  const std::string text = read_file(path, most_keys_file_bytes);
  std::string_view rest = text;
  if (rest.starts_with("\xef\xbb\xbf")) rest.remove_prefix(3);
  std::vector<int> keys;
  bool has_header = false;
  bool may_have_header = false;
  for (int line = 1; !rest.empty(); ++line) {
    const std::string_view whole = rest.substr(0, rest.find_first_of("\r\n"));
    rest.remove_prefix(whole.size());
    rest.remove_prefix(rest.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest.size(), 1));
    if (content_of(whole).empty()) continue;
    const std::string word = without_quotes(content_of(whole));
    if (keys.empty() && !has_header && is_column_name(word)) {
      has_header = true;
      continue;
    }
    keys.push_back(key_in(word, path, line));
    may_have_header |= line == 1 && word == "0";
  }
  if (keys.empty()) throw InputError(printable(path) + " holds no key");
  // Sorted keys start so too, and nothing in the file tells the two apart.
  if (may_have_header) {
    fmt::print(stderr,
               "{}:1: '0' counts as a key. If it is the header that pandas gives a nameless "
               "column, name the column or save with header=False.\n",
               printable(path));
  }
  return keys;
}

}  // namespace atomicheck::detail::bench
