// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// x86-64 in AT&T syntax. Under total store order every load acquires, every store releases, and a
// locked instruction is a full fence.

#include <algorithm>
#include <initializer_list>

#include "atomicheck/isa/host.hpp"

namespace atomicheck::detail::codegen {
namespace {
namespace x86 {

using Is = Instruction::Is;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

bool is_memory(std::string_view operand) {
  return !operand.empty() && !operand.starts_with('$') &&
         (!operand.starts_with('%') || operand.find(':') != std::string_view::npos);
}

bool is_stack(std::string_view operand) { return operand.find("(%rsp") != std::string_view::npos; }

// 0 for what is no register.
int bits_of_register(std::string_view name) {
  if (!name.starts_with('%') || is_memory(name)) return 0;
  if (name.substr(1).starts_with("xmm")) return 128;
  if (name.substr(1).starts_with("ymm")) return 256;
  if (name.substr(1).starts_with("zmm")) return 512;
  if (name.starts_with("%e") || name.ends_with('d')) return 32;
  if (name.ends_with('l') || name.ends_with('h') || name.ends_with('b')) return 8;
  return name.starts_with("%r") && !name.ends_with('w') ? 64 : 16;
}

int bits_of_suffix(char letter) {
  return letter == 'b' ? 8 : letter == 'w' ? 16 : letter == 'l' ? 32 : letter == 'q' ? 64 : 0;
}

// Whether the mnemonic is the stem, with or without the letter of a size.
bool is_sized(std::string_view mnemonic, std::string_view stem) {
  return mnemonic.starts_with(stem) && (mnemonic == stem || (mnemonic.size() == stem.size() + 1 &&
                                                             bits_of_suffix(mnemonic.back()) != 0));
}

int bits_of(const HostText& text) {
  const int bits = std::max(bits_of_register(text.operand(0)), bits_of_register(text.operand(1)));
  return bits != 0 ? bits : bits_of_suffix(text.mnemonic.back());
}

Instruction fence() {
  Instruction instruction;
  set_orders(instruction, true, true);
  return instruction;
}

// Those of RAO-INT, such as "aadd", which order nothing, and CMPccXADD. They need no prefix.
Instruction unprefixed_atomic(const HostText& text) {
  Instruction instruction;
  for (const char* name : {"add", "and", "or", "xor"}) {
    if (is_sized(text.mnemonic.substr(1), name) && text.mnemonic[0] == 'a') instruction.name = name;
  }
  instruction.discards_result = !instruction.name.empty();
  if (text.mnemonic.starts_with("cmp") && text.mnemonic.find("xadd") != std::string_view::npos) {
    instruction.name = "add";
    set_orders(instruction, true, true);
  }
  if (instruction.name.empty()) return instruction;
  instruction.is = Is::atomic;
  instruction.scope = Scope::system;
  instruction.bits = bits_of(text);
  return instruction;
}

Instruction locked(const HostText& text) {
  static constexpr std::pair<std::string_view, const char*> operations[] = {
      {"add", "add"},     {"xadd", "add"},      {"adc", "add"},       {"sub", "sub"},
      {"sbb", "sub"},     {"inc", "inc"},       {"dec", "dec"},       {"and", "and"},
      {"btr", "and"},     {"or", "or"},         {"bts", "or"},        {"xor", "xor"},
      {"btc", "xor"},     {"not", "xor"},       {"neg", "neg"},       {"xchg", "exch"},
      {"cmpxchg", "cas"}, {"cmpxchg8b", "cas"}, {"cmpxchg16b", "cas"}};
  // Compilers write a fence as an update of the stack that changes nothing.
  if (is_one_of(text.operand(0), {"$0", "$0x0"}) && is_stack(text.operand(1))) return fence();
  Instruction instruction;
  for (const auto& [stem, name] : operations) {
    if (is_sized(text.mnemonic, stem)) instruction.name = name;
  }
  if (instruction.name.empty()) return instruction;
  instruction.is = Is::atomic;
  instruction.scope = Scope::system;
  instruction.bits = text.mnemonic == "cmpxchg16b"  ? 128
                     : text.mnemonic == "cmpxchg8b" ? 64
                                                    : bits_of(text);
  instruction.discards_result = instruction.name != "cas" && !text.mnemonic.starts_with('x');
  instruction.discards_result |= text.mnemonic.starts_with("xor");
  set_orders(instruction, true, true);
  return instruction;
}

// Only moves count as loads and stores, and not those of the thread's own stack.
Instruction move(const HostText& text) {
  Instruction instruction;
  const bool is_load = is_memory(text.operand(0));
  const std::string_view cell = text.operand(is_load ? 0 : -1);
  if (!is_memory(cell) || is_stack(cell)) return instruction;
  const std::string_view kind = text.mnemonic.substr(text.mnemonic.find("mov") + 3);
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

Instruction read(const HostText& text, bool is_locked) {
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

}  // namespace x86
}  // namespace

bool is_x86_prefix(std::string_view word) {
  // In braces are the encodings of APX: "{evex}", or the two words "{rex2 0x11}".
  return word.starts_with("rex") || word.starts_with('{') || word.ends_with('}') ||
         x86::is_one_of(word, {"lock", "rep", "repz", "repnz", "repne", "bnd", "notrack", "data16",
                               "addr32", "cs", "ds", "es", "ss", "xacquire", "xrelease"});
}

Instruction read_x86(std::string_view line) {
  HostText text(line);
  bool is_locked = false;
  while (is_x86_prefix(text.mnemonic)) {
    is_locked |= text.mnemonic == "lock";
    text.shift();
  }
  Instruction instruction = x86::read(text, is_locked);
  instruction.text = std::string(is_locked ? "lock " : "").append(text.mnemonic);
  return instruction;
}

}  // namespace atomicheck::detail::codegen
