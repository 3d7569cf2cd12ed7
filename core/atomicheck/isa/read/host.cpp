// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <charconv>

#include "atomicheck/isa/read/readers.hpp"

namespace atomicheck::detail::codegen {
namespace {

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
  std::string_view stem = up_to(name, "_");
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
  const int bits = take_bits(name);
  const bool is_access = name == "load" || name == "store";
  const std::string_view operation = is_one_of(name, {"exchange", "test_and_set"}) ? "exch"
                                     : name == "compare_exchange"                  ? "cas"
                                     : name.ends_with("_fetch") ? up_to(name, "_")
                                                                : after(name, "fetch_");
  if (operation.empty() && !is_access) return std::nullopt;
  Instruction instruction = host_atomic(operation);
  if (is_access) instruction.is = name == "load" ? Is::load : Is::store;
  instruction.bits = bits;
  instruction.scope = Scope::system;
  instruction.order_is_argument = true;
  return instruction;
}

}  // namespace

Convention convention_of(Isa isa) {
  if (isa == Isa::x86_64) return {{"di", "si", "d", "c", "r8"}, "a", "mm0", "sp"};
  if (isa == Isa::arm64) return {{"x0", "x1", "x2", "x3", "x4"}, "x0", "v0", "sp"};
  return {{"r3", "r4", "r5", "r6", "r7"}, "r3", "f1", "r1"};
}

// The arguments of libgcc's functions are values and then the address, and libatomic's the reverse.
bool read_call(Instruction& instruction, Isa isa) {
  if (instruction.is == Is::branch || (instruction.is != Is::call && instruction.callee.empty()))
    return false;
  const auto [arguments, result, real, stack] = convention_of(isa);
  instruction.writes = {result, real, "flags"};
  if (adds_to_int(instruction.callee)) {
    instruction.address = {arguments[0]};
    instruction.reads = {arguments[1]};
    if (contains_any(instruction.callee, {"_inc", "_dec"})) instruction.constants = {1};
  } else if (instruction.is == Is::call) {
    instruction.reads = {real};
  } else if (instruction.order_is_argument) {
    instruction.address = {arguments[instruction.bits == 0 ? 1 : 0]};
  } else if (instruction.is_atomic("cas")) {
    const std::size_t words = instruction.bits == 128 ? 2 : 1;
    instruction.expected = {arguments[0]};
    instruction.reads = {arguments[words]};
    instruction.address = {arguments[2 * words]};
  } else {
    instruction.reads = {arguments[0]};
    instruction.address = {arguments[1]};
  }
  return true;
}

bool name_slot(Operand& operand, Words stack_pointers, std::int64_t further) {
  if (!operand.is_memory || operand.registers.size() != 1 ||
      !starts_with_any(operand.registers[0], stack_pointers)) {
    return false;
  }
  const std::int64_t offset = operand.constants.empty() ? 0 : operand.constants[0];
  operand = {{operand.registers[0] + '+' + std::to_string(offset + further)}, {}, false};
  return true;
}

bool adds_to_int(std::string_view symbol) {
  if (!starts_with_any(symbol, {"_ZN6Kokkos", "_ZN5desul"})) return false;
  const std::string_view name = up_to(symbol, "Ii");
  return name.size() < 48 && contains(name, "atomic_") &&
         contains_any(name, {"_add", "_sub", "_inc", "_dec"}) &&
         !contains(after(name, "atomic_"), "I");
}

Instruction read_transfer(const InstructionText& text, Is is, bool conditional) {
  const std::string_view target = text.operand(-1);
  // A compiler names the function in the operand, as "f@PLT" or "*f@GOTPCREL(%rip)".
  std::string_view symbol = text.symbol;
  if (symbol.empty() && target.starts_with("*_")) symbol = up_to(target.substr(1), "@");
  if (symbol.empty() && target.starts_with('_')) symbol = up_to(target, "@");

  Instruction instruction;
  if (const std::optional<Instruction> atomic = atomic_function(symbol)) {
    instruction = *atomic;
    instruction.returns = is == Is::branch && !conditional;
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
  if (take_prefix(symbol, "__aarch64_")) return outline_atomic(symbol);
  if (take_prefix(symbol, "__atomic_")) return library_atomic(symbol);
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
  if (stem == "swp" || stem == "swpt") return host_atomic("exch");
  if (stem == "cas") return host_atomic("cas");
  if (!take_prefix(stem, "ld") && !take_prefix(stem, "st")) return {};
  // A 'b' comes before an operation on bfloat16, and a 't' before one without privileges.
  if (starts_with_any(stem, {"bf", "t"})) stem.remove_prefix(1);
  for (const Operation& operation : operations) {
    if (stem == operation.stem) return host_atomic(operation.name, operation.number);
  }
  return {};
}

Instruction host_atomic(std::string_view name, Number number) {
  Instruction instruction;
  instruction.is = Is::atomic;
  instruction.name = name;
  instruction.number = number;
  instruction.scope = Scope::system;
  return instruction;
}

void set_orders(Instruction& instruction, bool acquires, bool releases) {
  instruction.acquires = acquires ? Scope::system : Scope::caller;
  instruction.releases = releases ? Scope::system : Scope::caller;
  instruction.serialises = acquires && releases ? Scope::system : Scope::caller;
}

}  // namespace atomicheck::detail::codegen
