// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// After NVIDIA's "Parallel Thread Execution ISA": atom, red, ld, st, membar and fence.

#include <algorithm>
#include <set>

#include "atomicheck/isa/read/readers.hpp"
#include "atomicheck/support/text.hpp"

namespace atomicheck::detail::codegen {
namespace {

using Parts = std::set<std::string>;

Scope scope_of(const Parts& parts, Scope otherwise) {
  if (parts.contains("cta") || parts.contains("cluster")) return Scope::core;
  if (parts.contains("gpu") || parts.contains("gl")) return Scope::device;
  return parts.contains("sys") || parts.contains("volatile") ? Scope::node : otherwise;
}

// Such as "s64", "bf16x2", or "f32" and "v4". They may stand anywhere after the opcode.
void read_type(const Parts& parts, Instruction& instruction) {
  int elements = 1;
  for (const std::string& part : parts) {
    const std::size_t digits = part.find_first_of("123456789");
    if (digits == std::string::npos || part.size() > 6) continue;
    const std::string kind = part.substr(0, digits);
    const int number = std::stoi(part.substr(digits));
    if (kind == "v") elements = number;
    if (!Parts{"s", "u", "b", "f", "bf"}.contains(kind)) continue;
    instruction.bits = part.ends_with("x2") ? 2 * number : number;
    instruction.number = kind == "s"   ? Number::signed_integer
                         : kind == "u" ? Number::unsigned_integer
                         : kind == "b" ? Number::bits
                                       : Number::real;
  }
  instruction.bits *= elements;
}

void read_access(Instruction& instruction, const std::string& opcode, const Parts& parts) {
  instruction.is = opcode == "ld" ? Is::load : opcode == "st" ? Is::store : Is::atomic;
  for (const char* name : {"add", "min", "max", "and", "or", "xor", "inc", "dec", "exch", "cas"}) {
    if (parts.contains(name)) instruction.name = name;
  }
  read_type(parts, instruction);
  instruction.in_scratch =
      std::ranges::any_of(parts, [](auto& part) { return part.starts_with("shared"); });
  instruction.scope = scope_of(parts, instruction.is == Is::atomic ? Scope::device : Scope::caller);
  if (parts.contains("acquire") || parts.contains("acq_rel"))
    instruction.acquires = instruction.scope;
  if (parts.contains("release") || parts.contains("acq_rel"))
    instruction.releases = instruction.scope;
}

}  // namespace

Instruction read_ptx(std::string_view line) {
  const InstructionText text(line);
  Instruction instruction;
  instruction.text = text.mnemonic;
  instruction.conditional = !text.predicate.empty();
  std::string opcode(up_to(text.mnemonic, "."));
  const Names modifiers = split_at('.', after(text.mnemonic, "."));
  const Parts parts(modifiers.begin(), modifiers.end());
  if (opcode == "multimem" && parts.contains("red")) opcode = "red";

  if (text.mnemonic.ends_with(':')) {
    instruction.is = Is::label;
    instruction.name = up_to(text.mnemonic, ":");
  } else if (is_one_of(opcode, {"atom", "red", "ld", "st"})) {
    const bool is_private =
        parts.contains("param") || parts.contains("local") || parts.contains("const");
    if (!is_private) read_access(instruction, opcode, parts);
  } else if (opcode == "membar" || opcode == "fence") {
    const Scope scope = scope_of(parts, Scope::caller);
    if (!parts.contains("release")) instruction.acquires = scope;
    if (!parts.contains("acquire")) instruction.releases = scope;
    if (opcode == "membar" || parts.contains("sc")) instruction.serialises = scope;
  } else if (opcode == "bra") {
    instruction.is = Is::branch;
    instruction.name = text.operand(-1);
  } else if (opcode == "ret") {
    instruction.is = Is::end;
  }
  return instruction;
}

}  // namespace atomicheck::detail::codegen
