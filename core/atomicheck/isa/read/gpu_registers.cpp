// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The registers of the GPUs' instructions.

#include <cctype>

#include "atomicheck/isa/read/readers.hpp"

namespace atomicheck::detail::codegen {
namespace {

// Inline PTX may declare registers without the percent sign.
void read_ptx_word(std::string_view word, Operand& operand) {
  operand.registers.emplace_back(word);
}

void read_sass_word(std::string_view word, Operand& operand) {
  word = up_to(word, ".");
  if (word.ends_with("RZ")) operand.constants.push_back(0);
  const std::string_view plain = word.substr(word.starts_with('U') ? 1 : 0);
  if (starts_with_any(plain, {"R", "P"}) && (number_in(plain.substr(1)) || plain == "PT"))
    operand.registers.emplace_back(word);
}

// NVIDIA's operands are results, then an address, then values.
void read_in_order(Instruction& instruction, const std::vector<Operand>& operands,
                   std::size_t results) {
  for (std::size_t at = 0; at < operands.size(); ++at) {
    if (operands[at].is_memory) {
      take_address(instruction, operands[at]);
    } else if (at < results) {
      append(instruction.writes, operands[at].registers);
    } else if (instruction.is_atomic("cas") && at + 2 == operands.size()) {
      instruction.expected = operands[at].registers;
    } else {
      take_value(instruction, operands[at]);
    }
  }
}

std::size_t place_of_memory(const std::vector<Operand>& operands) {
  return std::find_if(operands.begin(), operands.end(), [](auto& one) { return one.is_memory; }) -
         operands.begin();
}

// "v[2:5]" is four registers. What follows the first word is a modifier.
Operand amd_operand(std::string_view text) {
  text = up_to(text, " ");
  if (const std::optional<std::int64_t> number = number_in(text)) return {{}, {*number}};
  while (starts_with_any(text, {"-", "|"})) text.remove_prefix(1);
  text = up_to(text, "|");
  if (starts_with_any(text, {"vcc", "exec"})) return {{std::string(up_to(text, "_"))}, {}};
  Operand operand;
  if (!starts_with_any(text, {"v", "s", "a"})) return operand;
  const auto first = number_in(contains(text, "[") ? up_to(after(text, "["), ":") : text.substr(1));
  const auto last = contains(text, "[") ? number_in(up_to(after(text, ":"), "]")) : first;
  constexpr std::int64_t most_registers = 512;
  for (auto at = first.value_or(0); first && last && at <= std::min(*last, most_registers); ++at)
    operand.registers.push_back(text[0] + std::to_string(at));
  return operand;
}

void read_amd_access(Instruction& instruction, std::vector<Operand> operands,
                     const InstructionText& text) {
  const bool is_lds = instruction.in_scratch;
  const bool returns = instruction.is == Is::load ||
                       (instruction.is == Is::atomic &&
                        (contains(text.mnemonic, "_rtn_") ||
                         contains_any(text.operands, {" glc", " sc0", "ATOMIC_RETURN"})));
  if (returns) {
    instruction.writes = operands[0].registers;
    operands.erase(operands.begin());
  }
  operands.resize(3);
  instruction.address = operands[0].registers;
  instruction.offset = number_in(up_to(after(text.operands, "offset:"), " ")).value_or(0);
  if (!is_lds) append(instruction.address, operands[instruction.is == Is::load ? 1 : 2].registers);
  if (instruction.is != Is::load) instruction.reads = operands[1].registers;
  if (!instruction.is_atomic("cas")) return;
  if (is_lds) {
    instruction.expected = operands[2].registers;
    if (!text.mnemonic.starts_with("ds_cmpstore"))
      std::swap(instruction.reads, instruction.expected);
  } else {
    instruction.expected.assign(instruction.reads.begin() + instruction.reads.size() / 2,
                                instruction.reads.end());
    instruction.reads.resize(instruction.reads.size() / 2);
  }
}

void read_ptx_registers(Instruction& instruction, const InstructionText& text) {
  const std::string_view mnemonic = text.mnemonic;
  instruction.is_barrier = starts_with_any(mnemonic, {"bar.sync", "bar.red", "barrier."});
  if (instruction.is == Is::branch || instruction.is == Is::label) return;
  if (instruction.in_scratch) instruction.scope = Scope::core;
  const std::vector<Operand> operands = read_operands(text.operands, read_ptx_word);
  const std::size_t memory = place_of_memory(operands);
  read_in_order(instruction, operands, memory < operands.size() ? memory : 1);
  if (memory == operands.size()) instruction.computes = computation_of(mnemonic);
  if (is_fused(mnemonic) && !operands.empty()) instruction.addend = operands.back().registers;
  instruction.is_real = contains_any(mnemonic, {"f16", "f32", "f64"});
}

void read_sass_registers(Instruction& instruction, const InstructionText& text) {
  std::string mnemonic(text.mnemonic);
  for (char& letter : mnemonic) letter = std::tolower(static_cast<unsigned char>(letter));
  instruction.is_barrier = mnemonic.starts_with("bar.");
  std::vector<Operand> operands = read_operands(text.operands, read_sass_word);
  if (instruction.is == Is::branch) {
    if (operands.size() > 1) append(instruction.reads, operands[0].registers);
    return;
  }
  if (operands.empty() || starts_with_any(mnemonic, {"warpsync", "ret"})) return;
  const bool accesses = instruction.is != Is::other;
  for (Operand& operand : operands) {
    if (operand.is_memory && !accesses) operand = {};  // a constant bank, or the stack
  }
  // The predicates after the first operand are results too.
  const auto is_predicate = [&](std::size_t at) {
    return at < operands.size() && operands[at].registers.size() == 1 &&
           contains(operands[at].registers[0], "P");
  };
  std::size_t results = is_predicate(0) ? 2 : 1;
  while (!is_predicate(0) && is_predicate(results)) ++results;
  read_in_order(instruction, operands, accesses ? place_of_memory(operands) : results);
  std::erase(instruction.reads, "PT");
  if (!accesses) instruction.computes = computation_of(mnemonic);
  if (is_fused(mnemonic)) instruction.addend = operands.back().registers;
  instruction.is_real = starts_with_any(mnemonic, {"d", "f", "h"});
}

void read_amd_registers(Instruction& instruction, const InstructionText& text) {
  const std::string_view mnemonic = text.mnemonic;
  if (contains(mnemonic, "_pk_add")) instruction.name = "add";
  if (contains(mnemonic, "_pk_add")) instruction.number = codegen::Number::real;
  if (starts_with_any(mnemonic, {"s_endpgm", "s_setpc", "s_set_pc"})) instruction.is = Is::end;
  instruction.is_barrier = mnemonic.starts_with("s_barrier");
  std::vector<Operand> operands;
  for (const std::string_view one : split_operands(text.operands))
    operands.push_back(amd_operand(one));
  if (operands.empty() || instruction.is == Is::end) return;
  if (instruction.is == Is::branch) {
    // The operand counts words from the next instruction, in 16 bits.
    const std::int64_t words = operands[0].constants.empty() ? 0 : operands[0].constants[0];
    instruction.distance = 4 + 4 * static_cast<std::int16_t>(words);
    instruction.conditional = mnemonic != "s_branch";
    instruction.reads = {contains(mnemonic, "exec")  ? "exec"
                         : contains(mnemonic, "vcc") ? "vcc"
                                                     : "scc"};
    return;
  }
  if (instruction.is != Is::other) {
    read_amd_access(instruction, operands, text);
    return;
  }
  const bool only_compares = mnemonic.starts_with("s_cmp");
  const std::size_t results = only_compares || contains(mnemonic, "store")               ? 0
                              : contains_any(mnemonic, {"_co_", "_u64_u32", "_i64_i32"}) ? 2
                                                                                         : 1;
  if (contains(mnemonic, "load")) operands.resize(1);
  read_in_order(instruction, operands, results);
  if (contains(mnemonic, "_fmac_")) append(instruction.reads, operands[0].registers);
  if (is_fused(mnemonic))
    instruction.addend = (contains(mnemonic, "_fmac_") ? operands[0] : operands.back()).registers;
  if (only_compares) instruction.writes = {"scc"};
  if (contains(mnemonic, "saveexec")) instruction.writes.emplace_back("exec");
  instruction.computes = computation_of(mnemonic);
  instruction.is_real = contains_any(mnemonic, {"f16", "f32", "f64"});
}

}  // namespace

Instruction read_instruction(Isa isa, std::string_view line, const std::string& architecture) {
  if (is_host(isa))
    return isa == Isa::x86_64  ? read_x86(line)
           : isa == Isa::arm64 ? read_arm64(line)
                               : read_ppc64(line);
  const InstructionText text(line);
  Instruction instruction = isa == Isa::ptx    ? read_ptx(line)
                            : isa == Isa::sass ? read_sass(line)
                                               : read_amd(line, architecture);
  instruction.may_not_write = !text.predicate.empty();
  if (instruction.may_not_write && instruction.is == Is::branch)
    instruction.reads = {std::string(text.predicate)};
  if (isa == Isa::ptx) read_ptx_registers(instruction, text);
  if (isa == Isa::sass) read_sass_registers(instruction, text);
  if (isa == Isa::amd) read_amd_registers(instruction, text);
  return instruction;
}

}  // namespace atomicheck::detail::codegen
