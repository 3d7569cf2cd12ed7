// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/support/text.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cctype>

namespace atomicheck::detail {
namespace {

struct Character {
  char32_t code = 0;
  std::size_t size = 0;  // 0 if the bytes are not UTF-8
};

Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  const auto size = static_cast<std::size_t>(std::countl_one(lead));
  if (size == 0) return {lead, 1};
  if (size == 1 || size > 4 || size > text.size()) return {};
  char32_t code = lead & (0x7fU >> size);
  for (const unsigned char byte : text.substr(1, size - 1)) {
    if (std::countl_one(byte) != 1) return {};
    code = code << 6U | (byte & 0x3fU);
  }
  constexpr std::array<char32_t, 5> least_of_size{0, 0, 0x80, 0x800, 0x10000};
  const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
  if (code < least_of_size.at(size) || code > 0x10ffff || is_surrogate) return {};
  return {code, size};
}

// Terminals obey the C1 controls too, and those that override the direction reorder a line.
bool is_control(char32_t code) {
  return (code < ' ' && code != '\n') || (code >= 0x7f && code <= 0x9f) ||
         (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  shown.reserve(text.size());
  while (!text.empty()) {
    const auto [code, size] = first_character(text);
    if (size == 0 || code == 0xfffe || code == 0xffff) {  // XML has no way to write these two
      shown += "\uFFFD";
    } else {
      shown += is_control(code) ? " " : text.substr(0, size);
    }
    text.remove_prefix(std::max<std::size_t>(size, 1));
  }
  return shown;
}

std::string with_commas(std::size_t number) {
  std::string text = std::to_string(number);
  for (std::size_t at = text.size(); at > 3;) text.insert(at -= 3, 1, ',');
  return text;
}

std::string shell_word(std::string_view text) {
  const auto is_plain = [](unsigned char letter) {
    return (letter < 0x80 && std::isalnum(letter) != 0) ||
           std::string_view("_-./+,:@").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (!text.empty() && std::all_of(text.begin(), text.end(), is_plain)) return std::string(text);
  std::string word = "'";
  for (const char letter : printable(text)) {
    word += letter == '\'' ? "'\\''" : std::string(1, letter == '\n' ? ' ' : letter);
  }
  return word + '\'';
}

int count_lines(std::string_view text) {
  return static_cast<int>(std::count(text.begin(), text.end(), '\n'));
}

bool is_among(std::string_view name, const Names& names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

void add_once(Names& names, const std::string& name) {
  if (!is_among(name, names)) names.push_back(name);
}

Names split_at(char separator, std::string_view text) {
  Names parts;
  while (!text.empty()) {
    parts.emplace_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(parts.back().size() + 1, text.size()));
  }
  return parts;
}

std::string joined(char separator, const Names& parts) {
  std::string text;
  for (const std::string& part : parts) text += &part == parts.data() ? part : separator + part;
  return text;
}

std::string listed(const Names& names, std::size_t most) {
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i) {
    const bool is_last = i + 1 == names.size();
    if (i == most && !is_last) return text + " and " + std::to_string(names.size() - i) + " more";
    text += (i == 0 ? "" : is_last ? " and " : ", ") + names[i];
  }
  return text;
}

}  // namespace atomicheck::detail
