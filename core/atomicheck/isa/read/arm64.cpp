// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// A64: exclusive pairs, the atomics of the Large System Extensions (LSE), ordered and plain loads
// and stores, and barriers.

#include "atomicheck/isa/read/readers.hpp"

namespace atomicheck::detail::codegen {
namespace {
namespace arm64 {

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
std::optional<Instruction> atomic(const InstructionText& text) {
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
Instruction access(const InstructionText& text) {
  const bool is_load = text.mnemonic.starts_with("ld");
  std::string_view rest = text.mnemonic.substr(2);
  const bool is_ordered = take_prefix(rest, is_load ? "a" : "l");
  const bool is_rcpc = is_load && is_ordered && take_prefix(rest, "p");
  const bool is_exclusive = take_prefix(rest, "x") || take_prefix(rest, "tx");
  take_prefix(rest, "u");
  const bool is_pair = take_prefix(rest, "p");
  Instruction instruction;
  if (!is_pair && !take_prefix(rest, "r")) return instruction;
  const bool is_stack = contains(text.operands, "[sp");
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
  if (starts_with_any(mnemonic, {"b.", "bc.", "cbz", "cbnz", "tbz", "tbnz"})) return true;
  // g++ leaves out the dot.
  constexpr std::string_view conditions = "eq ne cs hs cc lo mi pl vs vc hi ls ge lt gt le";
  return mnemonic.size() == 3 && mnemonic.starts_with('b') &&
         contains(conditions, mnemonic.substr(1));
}

Instruction read(const InstructionText& text) {
  const std::string_view mnemonic = text.mnemonic;
  if (starts_with_any(mnemonic, {"ld", "st", "swp", "cas"})) {
    if (const std::optional<Instruction> found = atomic(text)) return *found;
  }
  if (starts_with_any(mnemonic, {"ld", "st"})) return access(text);
  if (mnemonic == "dmb" || mnemonic == "dsb") return barrier(text.operands);
  if (mnemonic == "bl" || mnemonic.starts_with("blr")) return read_transfer(text, Is::call, false);
  if (mnemonic == "b" || mnemonic == "br") return read_transfer(text, Is::branch, false);
  if (is_conditional_branch(mnemonic)) return read_transfer(text, Is::branch, true);
  Instruction instruction;
  if (mnemonic.starts_with("ret") || mnemonic == "brk") instruction.is = Is::end;
  return instruction;
}

void read_word(std::string_view word, Operand& operand) {
  word = up_to(word, ".");
  if (word == "sp") operand.registers.emplace_back(word);
  if (word.ends_with("zr")) operand.constants.push_back(0);
  if (word.empty() || number_in(word.substr(1)).value_or(-1) < 0) return;
  operand.registers.push_back((word[0] == 'w' || word[0] == 'x' ? 'x' : 'v') +
                              std::string(word.substr(1)));
}

void read_access_registers(Instruction& instruction, std::vector<Operand> operands,
                           std::string_view mnemonic) {
  while (!operands.back().is_memory) operands.pop_back();  // a later increment of the address
  const Operand memory = operands.back();
  operands.pop_back();
  const bool is_atomic = instruction.is == Is::atomic;
  const bool is_load = mnemonic.starts_with("ld");
  instruction.computes = is_atomic || instruction.exclusive ? Computes::unknown : Computes::copy;
  instruction.writes_memory = mnemonic.starts_with("st");
  bool is_spill = false;
  for (std::size_t at = 0; at < operands.size(); ++at) {
    const Operand& operand = operands[at];
    const bool is_first_half = 2 * at < operands.size();
    const bool is_written = instruction.is_atomic("cas") ? is_first_half
                            : is_atomic                  ? !is_first_half
                                        : is_load || (instruction.exclusive && at == 0);
    is_written ? append(instruction.writes, operand.registers) : take_value(instruction, operand);
    Operand slot = memory;
    is_spill = instruction.computes == Computes::copy && name_slot(slot, {"sp", "x29"}, 8 * at);
    if (is_spill) append(is_load ? instruction.reads : instruction.writes, slot.registers);
  }
  if (instruction.is_atomic("cas")) instruction.expected = instruction.writes;
  if (!is_spill) take_address(instruction, memory);
}

void read_registers(Instruction& instruction, const InstructionText& text) {
  const std::string_view mnemonic = text.mnemonic;
  const Is is = instruction.is;
  const std::vector<Operand> operands = read_operands(text.operands, read_word);
  if (operands.empty() || is == Is::end) return;
  if (is == Is::branch) {
    instruction.reads = operands.size() > 1 ? operands[0].registers : Registers{"flags"};
    return;
  }
  if (starts_with_any(mnemonic, {"ld", "st", "swp", "cas"}) && contains(text.operands, ", [")) {
    instruction.moves_address = !text.operands.ends_with(']');
    if (operands.back().is_memory ||
        operands[operands.size() > 1 ? operands.size() - 2 : 0].is_memory)
      read_access_registers(instruction, operands, mnemonic);
    return;
  }
  instruction.computes = computation_of(mnemonic);
  instruction.is_real = mnemonic.starts_with('f');
  const bool compares = instruction.computes == Computes::compare;
  for (std::size_t at = compares || mnemonic == "movk" ? 0 : 1; at < operands.size(); ++at)
    take_value(instruction, operands[at]);
  if (is_fused(mnemonic)) instruction.addend = operands[operands.size() == 4 ? 3 : 0].registers;
  if (!compares) instruction.writes = operands[0].registers;
  if (starts_with_any(mnemonic, {"cs", "fcsel", "ccm"})) instruction.reads.emplace_back("flags");
  if (compares || starts_with_any(mnemonic, {"subs", "adds", "ands"}))
    instruction.writes.emplace_back("flags");
}

}  // namespace arm64
}  // namespace

Instruction read_arm64(std::string_view line) {
  const InstructionText text(line);
  Instruction instruction = arm64::read(text);
  instruction.text = text.mnemonic;
  if (!read_call(instruction, Isa::arm64)) arm64::read_registers(instruction, text);
  return instruction;
}

}  // namespace atomicheck::detail::codegen
