// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// After NVIDIA's "Parallel Thread Execution ISA": atom, red, ld, st, membar and fence.

#include <algorithm>
#include <set>
#include <sstream>

#include "atomicheck/isa/assembly.hpp"

namespace atomicheck::detail::codegen {
namespace {

using Is = Instruction::Is;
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

Instruction read_access(const std::string& opcode, const Parts& parts) {
  Instruction instruction;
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
  return instruction;
}

}  // namespace

Instruction read_ptx(const std::vector<std::string>& words) {
  Instruction instruction;
  if (words.front().ends_with(':')) {
    instruction.is = Is::label;
    instruction.name = words.front().substr(0, words.front().size() - 1);
    return instruction;
  }
  instruction.conditional = words.front().starts_with('@') && words.size() > 1;
  std::istringstream dotted(words[instruction.conditional ? 1 : 0]);
  std::string opcode;
  Parts parts;
  std::getline(dotted, opcode, '.');
  for (std::string part; std::getline(dotted, part, '.');) parts.insert(part);
  if (opcode == "multimem" && parts.contains("red")) opcode = "red";

  if (opcode == "atom" || opcode == "red" || opcode == "ld" || opcode == "st") {
    const bool is_private =
        parts.contains("param") || parts.contains("local") || parts.contains("const");
    return is_private ? instruction : read_access(opcode, parts);
  }
  if (opcode == "membar" || opcode == "fence") {
    const Scope scope = scope_of(parts, Scope::caller);
    if (!parts.contains("release")) instruction.acquires = scope;
    if (!parts.contains("acquire")) instruction.releases = scope;
    if (opcode == "membar" || parts.contains("sc")) instruction.serialises = scope;
  } else if (opcode == "bra") {
    instruction.is = Is::branch;
    instruction.name = words.back();
  } else if (opcode == "ret") {
    instruction.is = Is::end;
  }
  return instruction;
}

}  // namespace atomicheck::detail::codegen
