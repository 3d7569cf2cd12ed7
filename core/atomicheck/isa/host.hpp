// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What the readers of the hosts' instruction sets share.

#include <optional>
#include <string_view>

#include "atomicheck/isa/assembly.hpp"

namespace atomicheck::detail::codegen {

// One instruction as objdump prints it, or as a compiler does with -S. It views the text.
struct HostText {
  explicit HostText(std::string_view text);

  // Takes the first word of the operands as the mnemonic, to get past a prefix.
  void shift();
  // Counts from 0, or back from -1. Commas within brackets separate nothing. Empty if it has none.
  std::string_view operand(int index) const;

  std::string_view mnemonic;
  std::string_view operands;  // without a comment, a <symbol> or a relocation
  // What a relocation names, or else objdump's <symbol> unless the address lies within it or it is
  // a section. It has no "@plt" or version.
  std::string_view symbol;
  bool is_relocated = false;
};

bool is_x86_prefix(std::string_view word);

// A call, or a branch to its last operand. One to a function of atomic_function is that atomic.
Instruction read_transfer(const HostText& text, Instruction::Is is, bool conditional);

// The atomic that a function of libgcc (__aarch64_ldadd4_acq) or of libatomic
// (__atomic_fetch_add_16) performs. Nothing for any other symbol.
std::optional<Instruction> atomic_function(std::string_view symbol);

// Such as "ldadd", "stclr" or "swp", with no suffix. The name is empty for any other stem.
Instruction lse_atomic(std::string_view stem);

// Sets all three orders of a host's atomic. Its acquire and release are sequentially consistent.
void set_orders(Instruction& instruction, bool acquires, bool releases);

}  // namespace atomicheck::detail::codegen
