// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <cctype>

#include "atomicheck/isa/read/readers.hpp"

namespace atomicheck::detail::codegen {

std::vector<Operand> read_operands(std::string_view text,
                                   void (*read_word)(std::string_view word, Operand& operand)) {
  std::vector<Operand> operands;
  for (const std::string_view whole : split_operands(text)) {
    Operand& operand = operands.emplace_back();
    std::size_t start = 0;
    for (std::size_t at = 0; at <= whole.size(); ++at) {
      const char letter = at < whole.size() ? whole[at] : ' ';
      if (letter == '(' || letter == '[') operand.is_memory = true;
      if (std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '%' || letter == '_' ||
          letter == '-' || letter == '.') {
        continue;
      }
      const std::string_view word = whole.substr(start, at - start);
      start = at + 1;
      if (word.empty()) continue;
      const std::optional<std::int64_t> number = number_in(word);
      number ? operand.constants.push_back(*number)
             : read_word(word.substr(word.size() > 1 && word.starts_with('-') ? 1 : 0), operand);
    }
  }
  return operands;
}

void append(Registers& to, const Registers& more) { to.insert(to.end(), more.begin(), more.end()); }

void take_value(Instruction& instruction, const Operand& operand) {
  append(instruction.reads, operand.registers);
  instruction.constants.insert(instruction.constants.end(), operand.constants.begin(),
                               operand.constants.end());
}

void take_address(Instruction& instruction, const Operand& operand) {
  append(instruction.address, operand.registers);
  instruction.offset = operand.constants.empty() ? 0 : operand.constants.front();
}

bool is_fused(std::string_view mnemonic) {
  return contains_any(mnemonic, {"mad", "fma", "msub", "mla"}) &&
         !contains_any(mnemonic, {"fmax", ".mov", ".iadd", ".x", ".shl"});
}

Computes computation_of(std::string_view mnemonic) {
  if (contains_any(mnemonic, {"mov", "cvt", "sel", "cndmask", "xtw", "r2ur", "readfirstlane"}))
    return Computes::copy;
  if (contains_any(mnemonic, {"cmp", "cmn", "setp", "comi", "test", "tst"}))
    return Computes::compare;
  if (contains_any(mnemonic, {"min", "max", "mnmx"})) return Computes::extreme;
  if (contains(mnemonic, "mul") || is_fused(mnemonic)) return Computes::mul;
  if (contains_any(mnemonic, {"div", "rcp"})) return Computes::div;
  if (contains(mnemonic, "rem")) return Computes::mod;
  if (contains_any(mnemonic, {"add", "sub", "adc", "sbb", "lea", "inc", "dec", "imad.x"}))
    return Computes::add;
  if (contains_any(mnemonic, {"xor", "eor"})) return Computes::bit_xor;
  if (contains_any(mnemonic, {"and", "bic"})) return Computes::bit_and;
  if (mnemonic.starts_with("or") || contains(mnemonic, "_or")) return Computes::bit_or;
  if (contains_any(mnemonic, {"shl", "shr", "sar", "lsl", "lsr", "asr", "shf."}))
    return Computes::shift;
  return Computes::unknown;
}

}  // namespace atomicheck::detail::codegen
