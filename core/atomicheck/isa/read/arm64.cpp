// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// A64: exclusive pairs, the atomics of the Large System Extensions (LSE), ordered and plain loads
// and stores, and barriers.

#include "atomicheck/isa/host.hpp"

namespace atomicheck::detail::codegen {
namespace {
namespace arm64 {

using Is = Instruction::Is;

bool take_prefix(std::string_view& text, std::string_view prefix) {
  const bool has = text.starts_with(prefix);
  if (has) text.remove_prefix(prefix.size());
  return has;
}

int bits_of_register(std::string_view name) {
  switch (name.empty() ? ' ' : name.front()) {
    case 'b': return 8;
    case 'h': return 16;
    case 'w':
    case 's': return 32;
    case 'x':
    case 'd': return 64;
    case 'q': return 128;
    default: return 0;
  }
}

// `suffix` is what the mnemonic has left: a size, which may follow an 's' for sign extension.
int bits_of(std::string_view suffix, std::string_view value, bool is_pair) {
  const int bits = suffix.ends_with('b')   ? 8
                   : suffix.ends_with('h') ? 16
                   : suffix == "sw"        ? 32
                                           : bits_of_register(value);
  return is_pair ? 2 * bits : bits;
}

// STEM [p] [a] [l] [b|h]
std::optional<Instruction> atomic(const HostText& text) {
  for (std::size_t size = text.mnemonic.size(); size >= 3; --size) {
    Instruction instruction = lse_atomic(text.mnemonic.substr(0, size));
    if (instruction.name.empty()) continue;
    std::string_view rest = text.mnemonic.substr(size);
    const bool is_pair = take_prefix(rest, "p");
    const bool acquires = take_prefix(rest, "a");
    const bool releases = take_prefix(rest, "l");
    const std::string_view old_value = text.operand(instruction.name == "cas" ? 0 : 1);
    instruction.bits = bits_of(rest, text.operand(0), is_pair);
    // What loads into the zero register does not acquire, whatever its mnemonic says.
    instruction.discards_result = text.mnemonic.starts_with("st") || old_value.ends_with("zr");
    set_orders(instruction, acquires && !instruction.discards_result, releases);
    return instruction;
  }
  return std::nullopt;
}

// ld [a[p]] [[t]x] [u] r|p [size], and st [l] [[t]x] [u] r|p [size]
Instruction access(const HostText& text) {
  const bool is_load = text.mnemonic.starts_with("ld");
  std::string_view rest = text.mnemonic.substr(2);
  const bool is_ordered = take_prefix(rest, is_load ? "a" : "l");
  const bool is_rcpc = is_load && is_ordered && take_prefix(rest, "p");
  const bool is_exclusive = take_prefix(rest, "x") || take_prefix(rest, "tx");
  take_prefix(rest, "u");
  const bool is_pair = take_prefix(rest, "p");
  Instruction instruction;
  if (!is_pair && !take_prefix(rest, "r")) return instruction;
  const bool is_stack = text.operands.find("[sp") != std::string_view::npos;
  if (is_stack && !is_ordered && !is_exclusive) return instruction;

  instruction.is = is_load ? Is::load : Is::store;
  instruction.exclusive = is_exclusive;
  instruction.scope = Scope::system;
  // A store-exclusive names the register for its status first.
  instruction.bits = bits_of(rest, text.operand(is_exclusive && !is_load ? 1 : 0), is_pair);
  set_orders(instruction, is_ordered && is_load, is_ordered && !is_load);
  // LDAPR may pass an earlier STLR, and LDAR may not.
  if (is_ordered && !is_rcpc) instruction.serialises = Scope::system;
  return instruction;
}

// "ishst" orders only stores, which is too little for a release, and "nsh" only the core itself.
Instruction barrier(std::string_view option) {
  Instruction instruction;
  const bool is_shared = take_prefix(option, "ish") || take_prefix(option, "osh");
  const bool is_full = is_shared ? option.empty() : option == "sy";
  set_orders(instruction, is_full || option == "ld", is_full);
  return instruction;
}

bool is_conditional_branch(std::string_view mnemonic) {
  if (mnemonic.starts_with("b.") || mnemonic.starts_with("bc.")) return true;
  if (mnemonic == "cbz" || mnemonic == "cbnz" || mnemonic == "tbz" || mnemonic == "tbnz")
    return true;
  // g++ leaves out the dot.
  constexpr std::string_view conditions = "eq ne cs hs cc lo mi pl vs vc hi ls ge lt gt le";
  return mnemonic.size() == 3 && mnemonic.starts_with('b') &&
         conditions.find(mnemonic.substr(1)) != std::string_view::npos;
}

Instruction read(const HostText& text) {
  const std::string_view mnemonic = text.mnemonic;
  const bool accesses = mnemonic.starts_with("ld") || mnemonic.starts_with("st");
  if (accesses || mnemonic.starts_with("swp") || mnemonic.starts_with("cas")) {
    if (const std::optional<Instruction> found = atomic(text)) return *found;
  }
  if (accesses) return access(text);
  if (mnemonic == "dmb" || mnemonic == "dsb") return barrier(text.operands);
  if (mnemonic == "bl" || mnemonic.starts_with("blr")) return read_transfer(text, Is::call, false);
  if (mnemonic == "b" || mnemonic == "br") return read_transfer(text, Is::branch, false);
  if (is_conditional_branch(mnemonic)) return read_transfer(text, Is::branch, true);
  Instruction instruction;
  if (mnemonic.starts_with("ret") || mnemonic == "brk") instruction.is = Is::end;
  return instruction;
}

}  // namespace arm64
}  // namespace

Instruction read_arm64(std::string_view line) {
  const HostText text(line);
  Instruction instruction = arm64::read(text);
  instruction.text = text.mnemonic;
  return instruction;
}

}  // namespace atomicheck::detail::codegen
