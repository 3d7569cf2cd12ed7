// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/isa/host.hpp"

#include <algorithm>
#include <charconv>

namespace atomicheck::detail::codegen {
namespace {

constexpr const char* blanks = " \t";

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string_view before(std::string_view text, const char* any_of) {
  return text.substr(0, text.find_first_of(any_of));
}

// Takes the size in bytes off the end of "cas16" or "fetch_add_8". 0 if there is none.
int take_bits(std::string_view& name) {
  const std::size_t digits = name.find_last_not_of("0123456789") + 1;
  int bytes = 0;
  std::from_chars(name.data() + digits, name.data() + name.size(), bytes);
  name = name.substr(0, digits);
  if (name.ends_with('_')) name.remove_suffix(1);
  return bytes > 0 && bytes <= 16 ? 8 * bytes : 0;
}

// "ldadd4_acq_rel"
std::optional<Instruction> outline_atomic(std::string_view name) {
  std::string_view stem = before(name, "_");
  const std::string_view order = name.substr(stem.size());
  const int bits = take_bits(stem);
  Instruction instruction = lse_atomic(stem);
  if (instruction.name.empty() || bits == 0) return std::nullopt;
  instruction.bits = bits;
  const bool both = order == "_acq_rel" || order == "_sync";
  set_orders(instruction, both || order == "_acq", both || order == "_rel");
  return instruction;
}

// "fetch_add_16", "add_fetch_16", or "load" for any size
std::optional<Instruction> library_atomic(std::string_view name) {
  Instruction instruction;
  instruction.is = Instruction::Is::atomic;
  instruction.scope = Scope::system;
  instruction.order_is_argument = true;
  instruction.bits = take_bits(name);
  if (name == "load" || name == "store") {
    instruction.is = name == "load" ? Instruction::Is::load : Instruction::Is::store;
  } else if (name == "exchange" || name == "test_and_set") {
    instruction.name = "exch";
  } else if (name == "compare_exchange") {
    instruction.name = "cas";
  } else if (name.starts_with("fetch_")) {
    instruction.name = name.substr(name.find('_') + 1);
  } else if (name.ends_with("_fetch")) {
    instruction.name = before(name, "_");
  } else {
    return std::nullopt;
  }
  return instruction;
}

}  // namespace

HostText::HostText(std::string_view text) {
  // objdump -wr: "call 5 <f+0x5>\t1: R_X86_64_PLT32\tg-0x4"
  if (const std::size_t relocation = text.find(": R_"); relocation != std::string_view::npos) {
    is_relocated = true;
    symbol = before(text.substr(text.find_last_of(blanks) + 1), "+-@");
    text = text.substr(0, text.find_last_of(blanks, relocation));
  }
  if (const std::size_t open = text.find('<'); open != std::string_view::npos) {
    const std::string_view named = before(text.substr(open + 1), ">");
    if (!is_relocated && named.find_first_of("+-") == std::string_view::npos &&
        !named.starts_with('.'))
      symbol = before(named, "@");
    text = text.substr(0, open);
  }
  // On Arm, a '#' with no blank after it starts a number.
  for (const char* comment : {"//", "# "}) text = text.substr(0, text.find(comment));
  operands = trimmed(text);
  shift();
}

void HostText::shift() {
  mnemonic = before(operands, " \t;");
  operands = trimmed(operands.substr(std::min(mnemonic.size() + 1, operands.size())));
}

std::string_view HostText::operand(int index) const {
  std::vector<std::string_view> all;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t at = 0; at <= operands.size(); ++at) {
    const char letter = at < operands.size() ? operands[at] : ',';
    if (letter == '(' || letter == '[' || letter == '{') ++depth;
    if (letter == ')' || letter == ']' || letter == '}') --depth;
    if (letter != ',' || depth > 0) continue;
    all.push_back(trimmed(operands.substr(start, at - start)));
    start = at + 1;
  }
  const int count = static_cast<int>(all.size());
  if (index < 0) index += count;
  return index >= 0 && index < count ? all[index] : std::string_view();
}

Instruction read_transfer(const HostText& text, Instruction::Is is, bool conditional) {
  const std::string_view target = text.operand(-1);
  // A compiler names the function in the operand, as "f@PLT" or "*f@GOTPCREL(%rip)".
  std::string_view symbol = text.symbol;
  if (symbol.empty() && target.starts_with("*_")) symbol = before(target.substr(1), "@");
  if (symbol.empty() && target.starts_with('_')) symbol = before(target, "@");

  Instruction instruction;
  if (const std::optional<Instruction> atomic = atomic_function(symbol)) {
    instruction = *atomic;
    instruction.returns = is == Instruction::Is::branch && !conditional;
  } else {
    instruction.is = is;
    // The address of a relocated branch is a placeholder.
    if (!text.is_relocated) instruction.name = target.substr(target.starts_with("0x") ? 2 : 0);
  }
  instruction.conditional = conditional;
  instruction.callee = symbol;
  return instruction;
}

std::optional<Instruction> atomic_function(std::string_view symbol) {
  constexpr std::string_view outline = "__aarch64_";
  constexpr std::string_view library = "__atomic_";
  if (symbol.starts_with(outline)) return outline_atomic(symbol.substr(outline.size()));
  if (symbol.starts_with(library)) return library_atomic(symbol.substr(library.size()));
  return std::nullopt;
}

Instruction lse_atomic(std::string_view stem) {
  struct Operation {
    std::string_view stem;
    const char* name;
    Number number;
  };
  // "clr" is an and with the operand's complement.
  static constexpr Operation operations[] = {{"add", "add", Number::bits},
                                             {"clr", "and", Number::bits},
                                             {"set", "or", Number::bits},
                                             {"eor", "xor", Number::bits},
                                             {"smin", "min", Number::signed_integer},
                                             {"smax", "max", Number::signed_integer},
                                             {"umin", "min", Number::unsigned_integer},
                                             {"umax", "max", Number::unsigned_integer},
                                             {"fadd", "add", Number::real},
                                             {"fmin", "min", Number::real},
                                             {"fmax", "max", Number::real},
                                             {"fminnm", "min", Number::real},
                                             {"fmaxnm", "max", Number::real}};
  Instruction instruction;
  if (stem == "swp" || stem == "swpt") instruction.name = "exch";
  if (stem == "cas") instruction.name = "cas";
  // A 'b' comes before an operation on bfloat16, and a 't' before one without privileges.
  std::string_view name = stem.starts_with("ld") || stem.starts_with("st") ? stem.substr(2) : "";
  if (name.starts_with("bf") || name.starts_with('t')) name.remove_prefix(1);
  for (const Operation& operation : operations) {
    if (name == operation.stem) {
      instruction.name = operation.name;
      instruction.number = operation.number;
    }
  }
  if (instruction.name.empty()) return instruction;
  instruction.is = Instruction::Is::atomic;
  instruction.scope = Scope::system;
  return instruction;
}

void set_orders(Instruction& instruction, bool acquires, bool releases) {
  instruction.acquires = acquires ? Scope::system : Scope::caller;
  instruction.releases = releases ? Scope::system : Scope::caller;
  instruction.serialises = acquires && releases ? Scope::system : Scope::caller;
}

}  // namespace atomicheck::detail::codegen
