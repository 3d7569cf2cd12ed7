// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// An instruction, with the registers that its values come from and go to.

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "atomicheck/isa/assembly.hpp"

namespace atomicheck::detail::scan {

enum class Isa : std::uint8_t { x86, arm64, ptx, sass, amd };

inline bool is_host(Isa isa) { return isa == Isa::x86 || isa == Isa::arm64; }

using Is = codegen::Instruction::Is;

// A register has one name for all its widths. The flags and the slots of the stack count too.
using Registers = std::vector<std::string>;

// What an instruction computes. Of several on the way to a value, the last of this list names it.
enum class Computes : std::uint8_t {
  copy,
  unknown,
  shift,
  bit_and,
  bit_or,
  bit_xor,
  add,
  compare,
  extreme,
  mul,
  div,
  mod
};

struct Step {
  codegen::Instruction instruction;
  Computes computes = Computes::unknown;
  bool is_real = false;
  bool may_not_write = false;  // under a predicate
  bool is_barrier = false;     // of a GPU's block
  Registers writes;
  Registers reads;     // other than for an address; of a compare-exchange, only the new value
  Registers expected;  // of a compare-exchange
  Registers addend;    // those of `reads` that a fused multiply-add only adds
  Registers address;
  std::int64_t offset = 0;              // that the instruction adds to the address
  std::vector<std::int64_t> constants;  // in place of registers that it reads

  bool is_atomic(std::string_view name) const {
    return instruction.is == Is::atomic && instruction.name == name;
  }
};

// Whether it is Kokkos's function that adds to an int, or subtracts. Where that is not inlined,
// Kokkos's own counters and the user's share it, and only each call shows whose it is.
bool adds_to_int(std::string_view symbol);

Step x86_step(std::string_view line);
Step arm64_step(std::string_view line);
Step ptx_step(std::string_view line);
Step sass_step(std::string_view line);
Step amd_step(std::string_view line, std::uint64_t address, const std::string& architecture);

}  // namespace atomicheck::detail::scan
