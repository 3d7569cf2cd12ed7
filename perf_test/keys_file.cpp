// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "perf_test/keys_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>

#include "atomicheck/detail/result/files.hpp"
#include "atomicheck/detail/result/input_error.hpp"
#include "atomicheck/detail/result/text.hpp"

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

}  // namespace

std::vector<int> read_keys(const std::string& path) {
  const std::string text = read_file(path, most_keys_file_bytes);
  std::string_view rest = text;
  if (rest.starts_with("\xef\xbb\xbf")) rest.remove_prefix(3);
  std::vector<int> keys;
  for (int line = 1; !rest.empty(); ++line) {
    const std::size_t length = std::min(rest.find_first_of("\r\n"), rest.size());
    const std::string word(content_of(rest.substr(0, length)));
    rest.remove_prefix(length);
    rest.remove_prefix(rest.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest.size(), 1));
    if (word.empty()) continue;
    // NumPy and MATLAB save whole numbers as 1.0e+00.
    char* end = nullptr;
    const double key = std::strtod(word.c_str(), &end);
    if (end != word.data() + word.size() || !(key >= 0 && key <= largest_key) ||
        key != std::floor(key)) {
      throw InputError(
          fmt::format("{}:{}: '{}' is no key. The file must be UTF-8, with one whole number from 0 "
                      "to {} a line.",
                      printable(path), line, printable(word.substr(0, 40)), largest_key));
    }
    keys.push_back(static_cast<int>(key));
  }
  if (keys.empty()) throw InputError(printable(path) + " holds no key");
  return keys;
}

}  // namespace atomicheck::detail::bench
