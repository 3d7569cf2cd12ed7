// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// NVIDIA's machine code as cuobjdump prints it, for Volta and later. The opcodes are listed in
// "CUDA Binary Utilities"; their modifiers follow the PTX that they come from.

#include "atomicheck/isa/read/readers.hpp"

namespace atomicheck::detail::codegen {
namespace {
namespace sass {

Instruction access(Is is, const std::string& dotted, bool is_shared) {
  const auto has = [&](const std::string& modifier) {
    return contains(dotted, '.' + modifier + '.');
  };
  Instruction instruction;
  instruction.is = is;
  instruction.in_scratch = is_shared;
  instruction.bits = 32;
  for (const int bits : {8, 16, 32, 64, 128}) {
    for (const char* type : {"", "U", "S", "F", "BF"}) {
      const std::string element = type + std::to_string(bits);
      if (has(element)) instruction.bits = bits;
      for (const int elements : {2, 4, 8}) {
        if (has(element + 'x' + std::to_string(elements))) instruction.bits = elements * bits;
      }
    }
  }
  instruction.scope = is_shared || has("CTA") || has("SM") ? Scope::core
                      : has("SYS")                         ? Scope::node
                      : has("GPU") || is == Is::atomic     ? Scope::device
                                                           : Scope::caller;
  if (is != Is::atomic) return instruction;
  static constexpr std::pair<const char*, const char*> operations[] = {
      {"ADD", "add"},   {"MIN", "min"}, {"MAX", "max"}, {"INC", "inc"},
      {"DEC", "dec"},   {"OR", "or"},   {"AND", "and"}, {"XOR", "xor"},
      {"EXCH", "exch"}, {"CAS", "cas"}, {"CAST", "cas"}};
  for (const auto& [modifier, name] : operations) {
    if (has(modifier)) instruction.name = name;
  }
  if (instruction.name.empty()) return {};
  if (contains_any(dotted, {".F", ".BF"})) instruction.number = Number::real;
  return instruction;
}

Instruction read(const InstructionText& text) {
  const std::string dotted = std::string(text.mnemonic) + '.';
  const std::string opcode = dotted.substr(0, dotted.find('.'));
  // The last letter tells global from shared memory, and an opcode without it takes either.
  for (const char* memory : {"", "G", "S"}) {
    const bool is_shared = *memory == 'S';
    const auto is = [&](const std::string& stem) { return opcode == stem + memory; };
    if (is("ATOM") || is("RED")) return access(Is::atomic, dotted, is_shared);
    if (is("LD")) return access(Is::load, dotted, is_shared);
    if (is("ST")) return access(Is::store, dotted, is_shared);
  }
  if (opcode == "BRA") return read_transfer(text, Is::branch, text.operand(0) != text.operand(-1));
  if (opcode == "CALL") return read_transfer(text, Is::call, false);
  Instruction instruction;
  if (opcode == "EXIT" || opcode == "RET") instruction.is = Is::end;
  return instruction;
}

}  // namespace sass
}  // namespace

Instruction read_sass(std::string_view line) {
  const InstructionText text(up_to(line, ";"));
  Instruction instruction = sass::read(text);
  instruction.conditional |= !text.predicate.empty();
  instruction.text = text.mnemonic;
  return instruction;
}

}  // namespace atomicheck::detail::codegen
