// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/isa/text.hpp"

#include <charconv>

namespace atomicheck::detail::codegen {

bool take_prefix(std::string_view& text, std::string_view prefix) {
  const bool has = text.starts_with(prefix);
  if (has) text.remove_prefix(prefix.size());
  return has;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = up_to(text, "\n");
  text = after(text, "\n");
  return line;
}

std::string_view without_blanks(std::string_view text) {
  while (!text.empty() && (text.front() == ' ' || text.front() == '\t')) text.remove_prefix(1);
  while (!text.empty() && (text.back() == ' ' || text.back() == '\t')) text.remove_suffix(1);
  return text;
}

std::optional<std::int64_t> number_in(std::string_view word) {
  const bool is_negative = take_prefix(word, "-");
  const bool is_hex = take_prefix(word, "0x");
  std::uint64_t number = 0;
  const char* end = word.data() + word.size();
  const auto read = std::from_chars(word.data(), end, number, is_hex ? 16 : 10);
  if (read.ec != std::errc() || read.ptr != end) return std::nullopt;
  return static_cast<std::int64_t>(is_negative ? 0 - number : number);
}

std::uint64_t leading_hex(std::string_view text) {
  std::uint64_t number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number, 16);
  return number;
}

std::vector<std::string_view> split_operands(std::string_view text) {
  std::vector<std::string_view> operands;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t at = 0; !text.empty() && at <= text.size(); ++at) {
    const char letter = at < text.size() ? text[at] : ',';
    if (letter == '(' || letter == '[' || letter == '{' || letter == '<') ++depth;
    if (letter == ')' || letter == ']' || letter == '}' || letter == '>') --depth;
    if (letter != ',' || depth > 0) continue;
    operands.push_back(without_blanks(text.substr(start, at - start)));
    start = at + 1;
  }
  return operands;
}

InstructionText::InstructionText(std::string_view text) {
  // objdump -wr: "call 5 <f+0x5>\t1: R_X86_64_PLT32\tg-0x4"
  if (const std::size_t relocation = text.find(": R_"); relocation != std::string_view::npos) {
    is_relocated = true;
    symbol = up_to_any(text.substr(text.find_last_of(" \t") + 1), "+-@");
    text = text.substr(0, text.find_last_of(" \t", relocation));
  }
  if (const std::size_t open = text.find('<'); open != std::string_view::npos) {
    const std::string_view named = up_to_any(text.substr(open + 1), ">");
    if (!is_relocated && named.find_first_of("+-") == std::string_view::npos &&
        !named.starts_with('.'))
      symbol = up_to_any(named, "@");
    text = text.substr(0, open);
  }
  // On Arm, a '#' with no blank after it starts a number.
  for (const char* comment : {"//", "# "}) text = up_to(text, comment);
  operands = without_blanks(text);
  shift();
  if (!mnemonic.starts_with('@')) return;
  predicate = mnemonic.substr(mnemonic.starts_with("@!") ? 2 : 1);
  shift();
}

void InstructionText::shift() {
  mnemonic = up_to_any(operands, " \t;");
  operands = without_blanks(operands.substr(std::min(mnemonic.size() + 1, operands.size())));
}

std::string_view InstructionText::operand(int index) const {
  const std::vector<std::string_view> all = split_operands(operands);
  if (index < 0) index += std::ssize(all);
  return index >= 0 && index < std::ssize(all) ? all[index] : std::string_view();
}

}  // namespace atomicheck::detail::codegen
