// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/isa/host.hpp"
#include "scan/code/operands.hpp"

namespace atomicheck::detail::scan {
namespace {

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

void read_x86_word(std::string_view word, Operand& operand) {
  if (!word.starts_with('%') || word.size() < 3) return;
  word.remove_prefix(1);
  if (word.substr(1).starts_with("mm")) {
    word.remove_prefix(1);
  } else if (is_digit(word[1])) {
    if (!is_digit(word.back())) word.remove_suffix(1);
  } else {
    if (word.size() == 3 && (word[0] == 'r' || word[0] == 'e')) word.remove_prefix(1);
    word = word.substr(0, word[1] == 'x' || word[1] == 'l' || word[1] == 'h' ? 1 : 2);
  }
  operand.registers.emplace_back(word);
}

void read_arm64_word(std::string_view word, Operand& operand) {
  word = up_to(word, ".");
  if (word == "sp") operand.registers.emplace_back(word);
  if (word.ends_with("zr")) operand.constants.push_back(0);
  if (word.size() < 2 || !is_digit(word[1]) || !number_in(word.substr(1))) return;
  operand.registers.push_back((word[0] == 'w' || word[0] == 'x' ? 'x' : 'v') +
                              std::string(word.substr(1)));
}

// The scale of an index is no offset, and LLVM leaves it out where it is 1.
std::string without_scales(std::string_view operands) {
  std::string text(operands);
  for (const std::string_view scale : {",1)", ",2)", ",4)", ",8)"}) {
    if (const std::size_t at = text.find(scale); at != std::string::npos) text.erase(at, 2);
  }
  return text;
}

// Makes a slot of the stack a register, so that a value can be followed through a spill.
bool name_slot(Operand& operand, Words stack_pointers, std::int64_t further = 0) {
  if (!operand.is_memory || operand.registers.size() != 1 ||
      !starts_with_any(operand.registers[0], stack_pointers)) {
    return false;
  }
  const std::int64_t offset = operand.constants.empty() ? 0 : operand.constants[0];
  operand = {{operand.registers[0] + '+' + std::to_string(offset + further)}, {}, false};
  return true;
}

void read_x86_atomic(Step& step, const std::vector<Operand>& operands, std::string_view mnemonic) {
  for (const Operand& operand : operands)
    operand.is_memory ? take_address(step, operand) : take_value(step, operand);
  if (starts_with_any(mnemonic, {"inc", "dec"})) step.constants = {1};
  if (starts_with_any(mnemonic, {"xadd", "xchg"})) step.writes = step.reads;
  if (step.is_atomic("cas")) step.writes = step.expected = {"a"};
  if (step.is_atomic("cas") && step.reads.empty()) step.reads = {"b"};
  step.writes.emplace_back("flags");
}

// The arguments of libgcc's functions are values and then the address, and libatomic's the reverse.
void read_arm64_call(Step& step) {
  const codegen::Instruction& instruction = step.instruction;
  step.writes = {"x0", "v0"};
  if (instruction.is == Is::call) {
    step.reads = {"v0"};
  } else if (instruction.order_is_argument) {
    step.address = {instruction.bits == 0 ? "x1" : "x0"};
  } else if (step.is_atomic("cas")) {
    step.expected = {"x0"};
    step.reads = {instruction.bits == 128 ? "x2" : "x1"};
    step.address = {instruction.bits == 128 ? "x4" : "x2"};
  } else {
    step.reads = {"x0"};
    step.address = {"x1"};
  }
}

void read_arm64_access(Step& step, std::vector<Operand> operands, std::string_view mnemonic) {
  while (!operands.back().is_memory) operands.pop_back();  // a later increment of the address
  const Operand memory = operands.back();
  operands.pop_back();
  const bool is_atomic = step.instruction.is == Is::atomic;
  const bool is_load = mnemonic.starts_with("ld");
  step.computes = is_atomic || step.instruction.exclusive ? Computes::unknown : Computes::copy;
  bool is_slot = false;
  for (std::size_t at = 0; at < operands.size(); ++at) {
    const Operand& operand = operands[at];
    const bool is_first_half = 2 * at < operands.size();
    const bool is_written = step.is_atomic("cas") ? is_first_half
                            : is_atomic           ? !is_first_half
                                        : is_load || (step.instruction.exclusive && at == 0);
    is_written ? append(step.writes, operand.registers) : take_value(step, operand);
    Operand slot = memory;
    is_slot = step.computes == Computes::copy && name_slot(slot, {"sp", "x29"}, 8 * at);
    if (is_slot) append(is_load ? step.reads : step.writes, slot.registers);
  }
  if (step.is_atomic("cas")) step.expected = step.writes;
  if (!is_slot) take_address(step, memory);
}

void read_call_that_adds(Step& step, const char* first_argument, const char* second_argument) {
  if (!adds_to_int(step.instruction.callee)) return;
  step.address = {first_argument};
  step.reads = {second_argument};
  if (contains_any(step.instruction.callee, {"_inc", "_dec"})) step.constants = {1};
}

}  // namespace

bool adds_to_int(std::string_view symbol) {
  if (!starts_with_any(symbol, {"_ZN6Kokkos", "_ZN5desul"})) return false;
  const std::string_view name = up_to(symbol, "Ii");
  return name.size() < 48 && contains(name, "atomic_") &&
         contains_any(name, {"_add", "_sub", "_inc", "_dec"}) &&
         !contains(after(name, "atomic_"), "I");
}

Step x86_step(std::string_view line) {
  Step step;
  step.instruction = codegen::read_x86(line);
  const Is is = step.instruction.is;
  if (is == Is::branch && step.instruction.conditional) step.reads = {"flags"};
  if (is == Is::branch || is == Is::end) return step;
  if (is == Is::call || step.instruction.order_is_argument) {
    step.writes = {"a", "mm0", "flags"};
    is == Is::call ? step.reads = {"mm0"}
                   : step.address = {step.instruction.bits == 0 ? "si" : "di"};
    read_call_that_adds(step, "di", "si");
    return step;
  }
  codegen::HostText text(line);
  while (!text.operands.empty() && !step.instruction.text.ends_with(text.mnemonic)) text.shift();
  const std::string_view mnemonic = text.mnemonic;
  std::vector<Operand> operands = read_operands(without_scales(text.operands), read_x86_word);
  if (is == Is::atomic) read_x86_atomic(step, operands, mnemonic);
  if (is == Is::atomic || operands.empty() || starts_with_any(mnemonic, {"nop", "push"}))
    return step;

  step.computes = computation_of(mnemonic);
  step.is_real = mnemonic.starts_with('f') || mnemonic.ends_with("ss") ||
                 mnemonic.ends_with("sd") || mnemonic.ends_with("ps") || mnemonic.ends_with("pd");
  const bool is_lea = mnemonic.starts_with("lea");
  for (Operand& operand : operands) {
    const bool is_below_frame = !operand.constants.empty() && operand.constants[0] < 0;
    if (!is_lea) name_slot(operand, {"sp", is_below_frame ? "bp" : "sp"});
  }
  const Operand& last = operands.back();
  if (step.computes == Computes::bit_xor && operands[0].registers == last.registers &&
      !operands[0].is_memory && !last.is_memory) {
    step.computes = Computes::copy;
    step.writes = last.registers;
    step.constants = {0};
    return step;
  }
  const bool only_writes = is_lea || starts_with_any(mnemonic, {"mov", "cvt", "set", "pop"}) ||
                           (operands.size() == 3 && !is_fused(mnemonic)) ||
                           mnemonic.starts_with("vmov");
  for (const Operand& operand : operands) {
    if (operand.is_memory && !is_lea) {
      take_address(step, operand);
    } else if (&operand != &last || !only_writes) {
      take_value(step, operand);
    }
  }
  if (is_fused(mnemonic) && operands.size() == 3)
    step.addend = operands[contains(mnemonic, "213")   ? 0
                           : contains(mnemonic, "132") ? 1
                                                       : 2]
                      .registers;
  if (step.computes != Computes::compare && !last.is_memory) step.writes = last.registers;
  if (step.computes == Computes::compare ||
      (step.computes != Computes::copy && !only_writes && !step.is_real)) {
    step.writes.emplace_back("flags");
  }
  if (starts_with_any(mnemonic, {"cmov", "set"})) step.reads.emplace_back("flags");
  if (mnemonic == "fstpt" && last.is_memory) {
    step.instruction.is = Is::store;
    step.instruction.bits = 128;
  }
  return step;
}

Step arm64_step(std::string_view line) {
  Step step;
  step.instruction = codegen::read_arm64(line);
  const codegen::HostText text(line);
  const std::string_view mnemonic = text.mnemonic;
  const Is is = step.instruction.is;
  if (is == Is::call || (is != Is::branch && !step.instruction.callee.empty())) {
    read_arm64_call(step);
    read_call_that_adds(step, "x0", "x1");
    return step;
  }
  const std::vector<Operand> operands = read_operands(text.operands, read_arm64_word);
  if (operands.empty() || is == Is::end) return step;
  if (is == Is::branch) {
    step.reads = operands.size() > 1 ? operands[0].registers : Registers{"flags"};
    return step;
  }
  if (starts_with_any(mnemonic, {"ld", "st", "swp", "cas"}) && contains(text.operands, ", [")) {
    if (operands.back().is_memory ||
        operands[operands.size() > 1 ? operands.size() - 2 : 0].is_memory)
      read_arm64_access(step, operands, mnemonic);
    return step;
  }
  step.computes = computation_of(mnemonic);
  step.is_real = mnemonic.starts_with('f');
  const bool compares = step.computes == Computes::compare;
  for (std::size_t at = compares || mnemonic == "movk" ? 0 : 1; at < operands.size(); ++at)
    take_value(step, operands[at]);
  if (is_fused(mnemonic)) step.addend = operands[operands.size() == 4 ? 3 : 0].registers;
  if (!compares) step.writes = operands[0].registers;
  if (starts_with_any(mnemonic, {"cs", "fcsel", "ccm"})) step.reads.emplace_back("flags");
  if (compares || starts_with_any(mnemonic, {"subs", "adds", "ands"}))
    step.writes.emplace_back("flags");
  return step;
}

}  // namespace atomicheck::detail::scan
