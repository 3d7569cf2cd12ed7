// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What the readers of the instruction sets share.

#include <array>

#include "atomicheck/isa/instruction.hpp"
#include "atomicheck/isa/text.hpp"

namespace atomicheck::detail::codegen {

struct Operand {
  Registers registers;
  std::vector<std::int64_t> constants;
  bool is_memory = false;
};

// `read_word` adds a word of an operand to it, if that is a register.
std::vector<Operand> read_operands(std::string_view text,
                                   void (*read_word)(std::string_view word, Operand& operand));

void append(Registers& to, const Registers& more);
void take_value(Instruction& instruction, const Operand& operand);
void take_address(Instruction& instruction, const Operand& operand);

// By the words that all instruction sets use in their mnemonics.
Computes computation_of(std::string_view mnemonic);
bool is_fused(std::string_view mnemonic);

// The registers of a host's calls.
struct Convention {
  std::array<const char*, 5> arguments;
  const char* result;
  const char* real;  // the first floating argument, and the result
  const char* stack;
};

Convention convention_of(Isa isa);

// Sets the registers of a call, or of the atomic that stands for one. False for all else.
bool read_call(Instruction& instruction, Isa isa);

// Makes a slot of the stack a register, so that a value can be followed through a spill.
bool name_slot(Operand& operand, Words stack_pointers, std::int64_t further = 0);
inline bool is_slot(const std::string& name) { return contains(name, "+"); }

// A call, or a branch to its last operand. One to a function of atomic_function is that atomic.
Instruction read_transfer(const InstructionText& text, Is is, bool conditional);

// It has no order and no width yet.
Instruction host_atomic(std::string_view name, Number number = Number::bits);

// Such as "ldadd", "stclr" or "swp", with no suffix. The name is empty for any other stem.
Instruction lse_atomic(std::string_view stem);

// Sets all three orders of a host's atomic. Its acquire and release are sequentially consistent.
void set_orders(Instruction& instruction, bool acquires, bool releases);

}  // namespace atomicheck::detail::codegen
