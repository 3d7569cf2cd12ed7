// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <cctype>

#include "atomicheck/isa/host.hpp"
#include "scan/code/operands.hpp"

namespace atomicheck::detail::scan {
namespace {

std::vector<std::string> words_in(std::string_view line) {
  std::vector<std::string> words(1);
  for (const char letter : line) {
    if (letter != ' ' && letter != '\t' && letter != ',') {
      words.back() += letter;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.size() > 1 && words.back().empty()) words.pop_back();
  return words;
}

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

// Moves past a predicate, and returns its register.
Registers take_predicate(codegen::HostText& text) {
  if (!text.mnemonic.starts_with('@')) return {};
  const std::string_view name = text.mnemonic.substr(text.mnemonic.starts_with("@!") ? 2 : 1);
  text.shift();
  return {std::string(name)};
}

// NVIDIA's operands are results, then an address, then values.
void read_in_order(Step& step, const std::vector<Operand>& operands, std::size_t results) {
  for (std::size_t at = 0; at < operands.size(); ++at) {
    if (operands[at].is_memory) {
      take_address(step, operands[at]);
    } else if (at < results) {
      append(step.writes, operands[at].registers);
    } else if (step.is_atomic("cas") && at + 2 == operands.size()) {
      step.expected = operands[at].registers;
    } else {
      take_value(step, operands[at]);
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

void read_amd_access(Step& step, std::vector<Operand> operands, std::string_view line) {
  const bool is_lds = step.instruction.in_scratch;
  const bool returns = step.instruction.is == Is::load ||
                       (step.instruction.is == Is::atomic &&
                        contains_any(line, {"_rtn_", " glc", " sc0", "ATOMIC_RETURN"}));
  if (returns) {
    step.writes = operands[0].registers;
    operands.erase(operands.begin());
  }
  operands.resize(3);
  step.address = operands[0].registers;
  step.offset = number_in(up_to(after(line, "offset:"), " ")).value_or(0);
  if (!is_lds) append(step.address, operands[step.instruction.is == Is::load ? 1 : 2].registers);
  if (step.instruction.is != Is::load) step.reads = operands[1].registers;
  if (!step.is_atomic("cas")) return;
  if (is_lds) {
    step.expected = operands[2].registers;
    if (!line.starts_with("ds_cmpstore")) std::swap(step.reads, step.expected);
  } else {
    step.expected.assign(step.reads.begin() + step.reads.size() / 2, step.reads.end());
    step.reads.resize(step.reads.size() / 2);
  }
}

}  // namespace

Step ptx_step(std::string_view line) {
  Step step;
  step.instruction = codegen::read_ptx(words_in(line));
  codegen::HostText text(line);
  const Registers predicate = take_predicate(text);
  const std::string_view mnemonic = text.mnemonic;
  step.instruction.text = mnemonic;
  step.may_not_write = !predicate.empty();
  step.is_barrier = starts_with_any(mnemonic, {"bar.sync", "bar.red", "barrier."});
  if (step.instruction.is == Is::branch) step.reads = predicate;
  if (step.instruction.is == Is::branch || step.instruction.is == Is::label) return step;
  if (step.instruction.in_scratch) step.instruction.scope = Scope::core;
  const std::vector<Operand> operands = read_operands(text.operands, read_ptx_word);
  const std::size_t memory = place_of_memory(operands);
  read_in_order(step, operands, memory < operands.size() ? memory : 1);
  if (memory == operands.size()) step.computes = computation_of(mnemonic);
  if (is_fused(mnemonic) && !operands.empty()) step.addend = operands.back().registers;
  step.is_real = contains_any(mnemonic, {"f16", "f32", "f64"});
  return step;
}

Step sass_step(std::string_view line) {
  Step step;
  step.instruction = codegen::read_sass(line);
  codegen::HostText text(line);
  const Registers predicate = take_predicate(text);
  std::string mnemonic(text.mnemonic);
  for (char& letter : mnemonic) letter = std::tolower(static_cast<unsigned char>(letter));
  step.may_not_write = !predicate.empty();
  step.is_barrier = mnemonic.starts_with("bar.");
  std::vector<Operand> operands = read_operands(text.operands, read_sass_word);
  if (step.instruction.is == Is::branch) {
    step.reads = predicate;
    if (operands.size() > 1) append(step.reads, operands[0].registers);
    return step;
  }
  if (operands.empty() || starts_with_any(mnemonic, {"warpsync", "ret"})) return step;
  const bool accesses = step.instruction.is != Is::other;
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
  read_in_order(step, operands, accesses ? place_of_memory(operands) : results);
  std::erase(step.reads, "PT");
  if (!accesses) step.computes = computation_of(mnemonic);
  if (is_fused(mnemonic)) step.addend = operands.back().registers;
  step.is_real = starts_with_any(mnemonic, {"d", "f", "h"});
  return step;
}

Step amd_step(std::string_view line, std::uint64_t address, const std::string& architecture) {
  const codegen::HostText text(line);
  const std::string_view mnemonic = text.mnemonic;
  Step step;
  step.instruction = codegen::read_amd(words_in(line), architecture);
  codegen::Instruction& instruction = step.instruction;
  instruction.text = mnemonic;
  if (contains(mnemonic, "_pk_add")) instruction.name = "add";
  if (contains(mnemonic, "_pk_add")) instruction.number = codegen::Number::real;
  if (mnemonic.ends_with("dwordx3") || mnemonic.ends_with("b96")) instruction.bits = 96;
  if (starts_with_any(mnemonic, {"s_endpgm", "s_setpc", "s_set_pc"})) instruction.is = Is::end;
  step.is_barrier = mnemonic.starts_with("s_barrier");
  std::vector<Operand> operands;
  for (const std::string_view one : split_operands(text.operands))
    operands.push_back(amd_operand(one));
  if (operands.empty() || instruction.is == Is::end) return step;
  if (instruction.is == Is::branch) {
    // The operand counts words from the next instruction, in 16 bits.
    const std::int64_t words = operands[0].constants.empty() ? 0 : operands[0].constants[0];
    instruction.name = hex_text(address + 4 + 4 * std::int64_t{static_cast<std::int16_t>(words)});
    instruction.conditional = mnemonic != "s_branch";
    step.reads = {contains(mnemonic, "exec") ? "exec" : contains(mnemonic, "vcc") ? "vcc" : "scc"};
    return step;
  }
  if (instruction.is != Is::other) {
    read_amd_access(step, operands, line);
    return step;
  }
  const bool only_compares = mnemonic.starts_with("s_cmp");
  const std::size_t results = only_compares || contains(mnemonic, "store")               ? 0
                              : contains_any(mnemonic, {"_co_", "_u64_u32", "_i64_i32"}) ? 2
                                                                                         : 1;
  if (contains(mnemonic, "load")) operands.resize(1);
  read_in_order(step, operands, results);
  if (contains(mnemonic, "_fmac_")) append(step.reads, operands[0].registers);
  if (is_fused(mnemonic))
    step.addend = (contains(mnemonic, "_fmac_") ? operands[0] : operands.back()).registers;
  if (only_compares) step.writes = {"scc"};
  if (contains(mnemonic, "saveexec")) step.writes.emplace_back("exec");
  step.computes = computation_of(mnemonic);
  step.is_real = contains_any(mnemonic, {"f16", "f32", "f64"});
  return step;
}

}  // namespace atomicheck::detail::scan
