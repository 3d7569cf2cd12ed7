// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The Power ISA, as compilers print it with the names of registers: reservations, loads, stores
// and barriers.

#include "atomicheck/isa/read/readers.hpp"

namespace atomicheck::detail::codegen {
namespace {
namespace ppc64 {

// What follows the "l" or "st". 0 if that is no access, as in "li".
int bits_of(std::string_view rest) {
  static constexpr std::pair<std::string_view, int> sizes[] = {
      {"b", 8},   {"h", 16},    {"w", 32},    {"d", 64},   {"q", 128},  {"fs", 32}, {"fiw", 32},
      {"fd", 64}, {"xsiw", 32}, {"xssp", 32}, {"xsd", 64}, {"xv", 128}, {"vx", 128}};
  for (const auto& [start, bits] : sizes) {
    if (rest.starts_with(start)) return bits;
  }
  return 0;
}

Instruction access(std::string_view mnemonic) {
  if (mnemonic.starts_with('p')) mnemonic.remove_prefix(1);  // with a long displacement
  const bool is_load = mnemonic.starts_with('l');
  Instruction instruction;
  if (is_load || mnemonic.starts_with("st"))
    instruction.bits = bits_of(mnemonic.substr(is_load ? 1 : 2));
  if (instruction.bits == 0) return instruction;
  instruction.is = is_load ? Is::load : Is::store;
  instruction.exclusive = mnemonic.ends_with(is_load ? "arx" : "cx.");
  instruction.scope = Scope::system;
  return instruction;
}

Instruction transfer(const InstructionText& text) {
  const std::string_view mnemonic = up_to_any(text.mnemonic, "+-");
  if (mnemonic == "bl" || mnemonic == "bctrl") return read_transfer(text, Is::call, false);
  Instruction instruction = read_transfer(text, mnemonic.ends_with("lr") ? Is::end : Is::branch,
                                          !is_one_of(mnemonic, {"b", "bctr", "blr"}));
  // It branches to the next instruction, as "$+4", to order a load, and over one as "$+8".
  if (starts_with_any(instruction.name, {"$+", ".+"}))
    instruction.distance = number_in(after(instruction.name, "+"));
  return instruction;
}

// "isync" orders only after a branch, which the rules follow. "eieio" orders too little to count.
Instruction read(const InstructionText& text) {
  const std::string_view mnemonic = text.mnemonic;
  if (mnemonic == "sync" || mnemonic == "hwsync" || mnemonic == "lwsync") {
    Instruction instruction;
    set_orders(instruction, true, true);
    if (mnemonic == "lwsync" || text.operands == "1") instruction.serialises = Scope::caller;
    return instruction;
  }
  // "brh", "brw" and "brd" reverse bytes.
  const bool branches = mnemonic.starts_with('b') && !mnemonic.starts_with("br");
  return branches ? transfer(text) : access(mnemonic);
}

void read_word(std::string_view word, Operand& operand) {
  take_prefix(word, "%");
  if (word.starts_with('r') && number_in(word.substr(1))) operand.registers.emplace_back(word);
}

// The result, or what is stored, is first. The other operands of an access are its address.
void read_registers(Instruction& instruction, const InstructionText& text) {
  const bool accesses = instruction.bits != 0;
  bool is_result =
      instruction.is == Is::load ||
      (instruction.is == Is::other && !starts_with_any(text.mnemonic, {"cmp", "mtlr", "mtctr"}));
  bool is_address = false;
  for (const Operand& operand : read_operands(text.operands, read_word)) {
    append(is_result    ? instruction.writes
           : is_address ? instruction.address
                        : instruction.reads,
           operand.registers);
    is_result = false;
    is_address = accesses;
  }
  instruction.moves_address = accesses && contains(text.mnemonic, "u");
  if (text.mnemonic == "mr") instruction.computes = Computes::copy;
}

}  // namespace ppc64
}  // namespace

Instruction read_ppc64(std::string_view line) {
  const InstructionText text(line);
  Instruction instruction = ppc64::read(text);
  instruction.text = text.mnemonic;
  if (!read_call(instruction, Isa::ppc64le)) ppc64::read_registers(instruction, text);
  return instruction;
}

}  // namespace atomicheck::detail::codegen
