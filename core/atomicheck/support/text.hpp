// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace atomicheck::detail {

// Valid UTF-8 with no control character but the line feed, which every output can hold.
std::string printable(std::string_view text);

// Such as "4,713".
std::string with_commas(std::size_t number);

int count_lines(std::string_view text);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

inline bool contains_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::any_of(parts.begin(), parts.end(), [&](auto part) { return contains(text, part); });
}

using Names = std::vector<std::string>;

bool is_among(std::string_view name, const Names& names);
// Keeps the names in order of first appearance.
void add_once(Names& names, const std::string& name);
// The parts between the separators. An empty text has none.
Names split_at(char separator, std::string_view text);
std::string joined(char separator, const Names& parts);
// Such as "a, b and c", or "a, b and 7 more".
std::string listed(const Names& names, std::size_t most = 12);

// One printable word of a shell command, quoted if it needs that.
std::string shell_word(std::string_view text);

}  // namespace atomicheck::detail
