// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The Power ISA, as compilers print it with the names of registers: reservations, loads, stores
// and barriers.

#include "atomicheck/isa/host.hpp"

namespace atomicheck::detail::codegen {
namespace {
namespace ppc64 {

using Is = Instruction::Is;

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

Instruction transfer(const HostText& text) {
  const std::string_view mnemonic = text.mnemonic.substr(0, text.mnemonic.find_first_of("+-"));
  if (mnemonic == "bl" || mnemonic == "bctrl") return read_transfer(text, Is::call, false);
  if (!mnemonic.ends_with("lr"))
    return read_transfer(text, Is::branch, mnemonic != "b" && mnemonic != "bctr");
  Instruction instruction;
  instruction.is = Is::end;
  instruction.conditional = mnemonic != "blr";
  return instruction;
}

// "isync" orders only after a branch, which the rules follow. "eieio" orders too little to count.
Instruction read(const HostText& text) {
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

}  // namespace ppc64
}  // namespace

Instruction read_ppc64(std::string_view line) {
  const HostText text(line);
  Instruction instruction = ppc64::read(text);
  instruction.text = text.mnemonic;
  return instruction;
}

}  // namespace atomicheck::detail::codegen
