// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Takes the lines of assemblers and disassemblers apart.

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "atomicheck/support/text.hpp"

namespace atomicheck::detail::codegen {

using Words = std::initializer_list<std::string_view>;

inline bool is_one_of(std::string_view word, Words words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

inline bool starts_with_any(std::string_view text, Words parts) {
  return std::any_of(parts.begin(), parts.end(), [&](auto part) { return text.starts_with(part); });
}

inline std::string_view up_to(std::string_view text, std::string_view end) {
  return text.substr(0, text.find(end));
}

inline std::string_view up_to_any(std::string_view text, std::string_view letters) {
  return text.substr(0, text.find_first_of(letters));
}

// Empty if the text lacks `start`.
inline std::string_view after(std::string_view text, std::string_view start) {
  const std::size_t at = text.find(start);
  return at == std::string_view::npos ? std::string_view() : text.substr(at + start.size());
}

// Removes the prefix, if the text has it.
bool take_prefix(std::string_view& text, std::string_view prefix);
std::string_view take_line(std::string_view& text);
std::string_view without_blanks(std::string_view text);

// A whole word in decimal, or in hexadecimal after "0x".
std::optional<std::int64_t> number_in(std::string_view word);
// The hexadecimal digits that the text starts with; 0 for none.
std::uint64_t leading_hex(std::string_view text);

// Splits at the commas that no bracket encloses.
std::vector<std::string_view> split_operands(std::string_view text);

// One instruction as objdump prints it, or as a compiler does with -S. It views the text.
struct InstructionText {
  explicit InstructionText(std::string_view text);

  // Takes the first word of the operands as the mnemonic, to get past a prefix.
  void shift();
  // Counts from 0, or back from -1. Commas within brackets separate nothing. Empty if it has none.
  std::string_view operand(int index) const;

  std::string_view predicate;  // the register of NVIDIA's "@!P0", which is not part of the mnemonic
  std::string_view mnemonic;
  std::string_view operands;  // without a comment, a <symbol> or a relocation
  // What a relocation names, or else objdump's <symbol> unless the address lies within it or it is
  // a section. It has no "@plt" or version.
  std::string_view symbol;
  bool is_relocated = false;
};

}  // namespace atomicheck::detail::codegen
