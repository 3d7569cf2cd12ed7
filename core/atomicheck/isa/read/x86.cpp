// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// x86-64 in AT&T syntax. Under total store order every load acquires, every store releases, and a
// locked instruction is a full fence.

#include <cctype>

#include "atomicheck/isa/read/readers.hpp"

namespace atomicheck::detail::codegen {
namespace {
namespace x86 {

bool is_memory(std::string_view operand) {
  return !operand.empty() && !operand.starts_with('$') &&
         (!operand.starts_with('%') || operand.find(':') != std::string_view::npos);
}

bool is_stack(std::string_view operand) { return contains(operand, "(%rsp"); }

int bits_of_suffix(char letter) {
  return letter == 'b' ? 8 : letter == 'w' ? 16 : letter == 'l' ? 32 : letter == 'q' ? 64 : 0;
}

struct Register {
  std::string_view name;  // for all its widths: "a", "si", "r9" or "mm0"
  int bits = 0;           // 0 for what is no register
};

Register register_named(std::string_view word) {
  if (is_memory(word) || !take_prefix(word, "%") || word.size() < 2) return {};
  if (word.substr(1).starts_with("mm"))
    return {word.substr(1), word[0] == 'x' ? 128 : word[0] == 'y' ? 256 : 512};
  if (std::isdigit(static_cast<unsigned char>(word[1])) != 0) {
    const std::string_view name = up_to_any(word, "dwb");
    return {name, name == word ? 64 : word.ends_with('d') ? 32 : bits_of_suffix(word.back())};
  }
  const bool is_byte = word.ends_with('l') || word.ends_with('h');
  const int bits = is_byte ? 8 : take_prefix(word, "r") ? 64 : take_prefix(word, "e") ? 32 : 16;
  return {up_to_any(word, "xlh"), bits};
}

// Whether the mnemonic is the stem, with or without the letter of a size.
bool is_sized(std::string_view mnemonic, std::string_view stem) {
  return mnemonic.starts_with(stem) && (mnemonic == stem || (mnemonic.size() == stem.size() + 1 &&
                                                             bits_of_suffix(mnemonic.back()) != 0));
}

int bits_of(const InstructionText& text) {
  const int bits =
      std::max(register_named(text.operand(0)).bits, register_named(text.operand(1)).bits);
  return bits != 0 ? bits : bits_of_suffix(text.mnemonic.back());
}

Instruction fence() {
  Instruction instruction;
  set_orders(instruction, true, true);
  return instruction;
}

// Those of RAO-INT, such as "aadd", which order nothing, and CMPccXADD. They need no prefix.
Instruction unprefixed_atomic(const InstructionText& text) {
  const bool compares = text.mnemonic.starts_with("cmp") && contains(text.mnemonic, "xadd");
  for (const std::string name : {"add", "and", "or", "xor"}) {
    if (!compares && !is_sized(text.mnemonic, 'a' + name)) continue;
    Instruction instruction = host_atomic(name);
    instruction.bits = bits_of(text);
    instruction.discards_result = !compares;
    set_orders(instruction, compares, compares);
    return instruction;
  }
  return {};
}

Instruction locked(const InstructionText& text) {
  static constexpr std::pair<std::string_view, const char*> operations[] = {
      {"add", "add"},     {"xadd", "add"},      {"adc", "add"},       {"sub", "sub"},
      {"sbb", "sub"},     {"inc", "inc"},       {"dec", "dec"},       {"and", "and"},
      {"btr", "and"},     {"or", "or"},         {"bts", "or"},        {"xor", "xor"},
      {"btc", "xor"},     {"not", "xor"},       {"neg", "neg"},       {"xchg", "exch"},
      {"cmpxchg", "cas"}, {"cmpxchg8b", "cas"}, {"cmpxchg16b", "cas"}};
  // Compilers write a fence as an update of the stack that changes nothing.
  if (is_one_of(text.operand(0), {"$0", "$0x0"}) && is_stack(text.operand(1))) return fence();
  const auto* const found = std::ranges::find_if(
      operations, [&](const auto& one) { return is_sized(text.mnemonic, one.first); });
  if (found == std::end(operations)) return {};
  Instruction instruction = host_atomic(found->second);
  instruction.bits = text.mnemonic == "cmpxchg16b"  ? 128
                     : text.mnemonic == "cmpxchg8b" ? 64
                                                    : bits_of(text);
  instruction.discards_result = instruction.name != "cas" && !text.mnemonic.starts_with('x');
  instruction.discards_result |= text.mnemonic.starts_with("xor");
  set_orders(instruction, true, true);
  return instruction;
}

// Only moves count as loads and stores, and not those of the thread's own stack.
Instruction move(const InstructionText& text) {
  Instruction instruction;
  const bool is_load = is_memory(text.operand(0));
  const std::string_view cell = text.operand(is_load ? 0 : -1);
  if (!is_memory(cell) || is_stack(cell)) return instruction;
  const std::string_view kind = after(text.mnemonic, "mov");
  const bool extends = kind.size() == 3 && (kind[0] == 'z' || kind[0] == 's');
  instruction.is = is_load ? Is::load : Is::store;
  instruction.scope = Scope::system;
  instruction.bits = extends                        ? bits_of_suffix(kind[1])
                     : is_one_of(kind, {"ss", "d"}) ? 32
                     : is_one_of(kind, {"sd", "q", "ddup", "lps", "hps", "lpd", "hpd"})
                         ? 64
                         : bits_of(text);
  if (kind == "ss" || kind == "sd") instruction.number = Number::real;
  // A non-temporal store may pass earlier ones.
  set_orders(instruction, is_load, !is_load && !kind.starts_with("nt"));
  return instruction;
}

Instruction read(const InstructionText& text, bool is_locked) {
  const std::string_view mnemonic = text.mnemonic;
  if (mnemonic.empty()) return {};
  if (is_locked) return locked(text);
  if (is_sized(mnemonic, "xchg") && (is_memory(text.operand(0)) || is_memory(text.operand(1))))
    return locked(text);
  if (mnemonic == "mfence") return fence();
  if (mnemonic.starts_with("mov") || mnemonic.starts_with("vmov")) return move(text);
  if (is_sized(mnemonic, "call")) return read_transfer(text, Is::call, false);
  if (mnemonic.starts_with('j')) return read_transfer(text, Is::branch, !is_sized(mnemonic, "jmp"));
  Instruction instruction = unprefixed_atomic(text);
  if (is_sized(mnemonic, "ret") || mnemonic == "ud2") instruction.is = Is::end;
  return instruction;
}

void read_word(std::string_view word, Operand& operand) {
  if (const Register found = register_named(word); found.bits != 0)
    operand.registers.emplace_back(found.name);
}

// The scale of an index is no offset, and LLVM leaves it out where it is 1.
std::string without_scales(std::string_view operands) {
  std::string text(operands);
  for (const std::string_view scale : {",1)", ",2)", ",4)", ",8)"}) {
    if (const std::size_t at = text.find(scale); at != std::string::npos) text.erase(at, 2);
  }
  return text;
}

void read_atomic_registers(Instruction& instruction, const std::vector<Operand>& operands,
                           std::string_view mnemonic) {
  for (const Operand& operand : operands)
    operand.is_memory ? take_address(instruction, operand) : take_value(instruction, operand);
  if (starts_with_any(mnemonic, {"inc", "dec"})) instruction.constants = {1};
  if (starts_with_any(mnemonic, {"xadd", "xchg"})) instruction.writes = instruction.reads;
  if (instruction.is_atomic("cas")) instruction.writes = instruction.expected = {"a"};
  if (instruction.is_atomic("cas") && instruction.reads.empty()) instruction.reads = {"b"};
  instruction.writes.emplace_back("flags");
}

void read_registers(Instruction& instruction, const InstructionText& text) {
  const std::string_view mnemonic = text.mnemonic;
  const Is is = instruction.is;
  if (is == Is::branch && instruction.conditional) instruction.reads = {"flags"};
  if (is == Is::branch || is == Is::end) return;
  std::vector<Operand> operands = read_operands(without_scales(text.operands), read_word);
  if (is == Is::atomic) read_atomic_registers(instruction, operands, mnemonic);
  if (is == Is::atomic || operands.empty() || starts_with_any(mnemonic, {"nop", "push"})) return;

  instruction.computes = computation_of(mnemonic);
  instruction.is_real = mnemonic.starts_with('f') || mnemonic.ends_with("ss") ||
                        mnemonic.ends_with("sd") || mnemonic.ends_with("ps") ||
                        mnemonic.ends_with("pd");
  const bool is_lea = mnemonic.starts_with("lea");
  for (Operand& operand : operands) {
    const bool is_below_frame = !operand.constants.empty() && operand.constants[0] < 0;
    if (!is_lea) name_slot(operand, {"sp", is_below_frame ? "bp" : "sp"});
  }
  const Operand& last = operands.back();
  instruction.writes_memory =
      last.is_memory && !starts_with_any(mnemonic, {"cmp", "test", "fld", "fadd", "fsub", "fmul",
                                                    "fdiv", "div", "idiv", "mul"});
  if (instruction.computes == Computes::bit_xor && operands[0].registers == last.registers &&
      !operands[0].is_memory && !last.is_memory) {
    instruction.computes = Computes::copy;
    instruction.writes = last.registers;
    instruction.constants = {0};
    return;
  }
  const bool only_writes = is_lea || starts_with_any(mnemonic, {"mov", "cvt", "set", "pop"}) ||
                           (operands.size() == 3 && !is_fused(mnemonic)) ||
                           mnemonic.starts_with("vmov");
  for (const Operand& operand : operands) {
    if (operand.is_memory && !is_lea) {
      take_address(instruction, operand);
    } else if (&operand != &last || !only_writes) {
      take_value(instruction, operand);
    }
  }
  if (is_fused(mnemonic) && operands.size() == 3)
    instruction.addend = operands[contains(mnemonic, "213")   ? 0
                                  : contains(mnemonic, "132") ? 1
                                                              : 2]
                             .registers;
  if (instruction.computes != Computes::compare && !last.is_memory)
    instruction.writes = last.registers;
  if (instruction.computes == Computes::compare ||
      (instruction.computes != Computes::copy && !only_writes && !instruction.is_real)) {
    instruction.writes.emplace_back("flags");
  }
  if (starts_with_any(mnemonic, {"cmov", "set"})) instruction.reads.emplace_back("flags");
  if (mnemonic == "fstpt" && last.is_memory) {
    instruction.is = Is::store;
    instruction.bits = 80;
    set_orders(instruction, false, true);
  }
}

}  // namespace x86
}  // namespace

bool is_x86_prefix(std::string_view word) {
  // In braces are the encodings of APX: "{evex}", or the two words "{rex2 0x11}".
  return word.starts_with("rex") || word.starts_with('{') || word.ends_with('}') ||
         is_one_of(word, {"lock", "rep", "repz", "repnz", "repne", "bnd", "notrack", "data16",
                          "addr32", "cs", "ds", "es", "ss", "xacquire", "xrelease"});
}

Instruction read_x86(std::string_view line) {
  InstructionText text(line);
  bool is_locked = false;
  while (is_x86_prefix(text.mnemonic)) {
    is_locked |= text.mnemonic == "lock";
    text.shift();
  }
  Instruction instruction = x86::read(text, is_locked);
  instruction.text = std::string(is_locked ? "lock " : "").append(text.mnemonic);
  if (!read_call(instruction, Isa::x86_64)) x86::read_registers(instruction, text);
  return instruction;
}

}  // namespace atomicheck::detail::codegen
