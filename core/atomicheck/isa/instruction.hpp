// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Reads one instruction of a GPU or a host into the few facts that atomics depend on.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "atomicheck/isa/probe.hpp"

namespace atomicheck::detail::codegen {

enum class Isa : std::uint8_t { x86_64, arm64, ppc64le, ptx, sass, amd };

inline bool is_host(Isa isa) { return isa <= Isa::ppc64le; }

enum class Is : std::uint8_t { other, atomic, load, store, label, branch, call, end };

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

struct Instruction {
  Is is = Is::other;
  std::string text;
  std::string name;  // an atomic's operation, a label, or the target of a branch or call
  // The function that a host's call or branch goes to, if the text names one. A call to an outline
  // atomic or to libatomic reads as the atomic, load or store that it performs, and has this too.
  std::string callee;
  std::optional<int> distance;  // in bytes, of a branch that names its target so
  bool conditional = false;
  bool exclusive = false;          // a load or store of a load-linked, store-conditional pair
  bool discards_result = false;    // on Arm, "dmb ishld" does not order such an atomic
  bool order_is_argument = false;  // libatomic's: the text does not show the order
  bool returns = false;            // a tail call: the function ends with this atomic
  bool in_scratch = false;         // an instruction for a GPU's shared memory alone
  int bits = 0;
  Number number = Number::bits;
  // The widest scope for which each holds; caller for none. Where an instruction set does not say
  // how far an access reaches, it reaches everywhere.
  Scope scope = Scope::caller;
  Scope acquires = Scope::caller;
  Scope releases = Scope::caller;
  Scope serialises = Scope::caller;  // as a sequentially consistent fence

  // Where its values come from and go to.
  Registers writes;
  Registers reads;     // other than for an address; of a compare-exchange, only the new value
  Registers expected;  // of a compare-exchange
  Registers addend;    // those of `reads` that a fused multiply-add only adds
  Registers address;
  std::int64_t offset = 0;              // that the instruction adds to the address
  std::vector<std::int64_t> constants;  // in place of registers that it reads
  Computes computes = Computes::unknown;
  bool is_real = false;        // of what it computes
  bool may_not_write = false;  // under a predicate
  bool is_barrier = false;     // of a GPU's block
  bool writes_memory = false;  // on a host, also if it is no plain store
  bool moves_address = false;  // it also adds to the register of its address

  bool is_atomic(std::string_view operation) const { return is == Is::atomic && name == operation; }
  bool leaves() const { return is == Is::branch || is == Is::end || returns; }
};

// One instruction with no address, bytes or label, as objdump prints it (with -wr, its relocation
// too) or as a compiler does. A branch's target is a label, or an address in hex with no "0x".
Instruction read_x86(std::string_view line);
Instruction read_arm64(std::string_view line);
Instruction read_ppc64(std::string_view line);  // only as a compiler prints it

// These leave out the registers, which take the most time, and which the rules for GPUs do not
// need.
Instruction read_ptx(std::string_view line);
Instruction read_sass(std::string_view line);
Instruction read_amd(std::string_view line, const std::string& architecture);

// With its registers. `architecture` is such as sm_90 or gfx90a.
Instruction read_instruction(Isa isa, std::string_view line, const std::string& architecture);

bool is_x86_prefix(std::string_view word);

// The atomic that a function of libgcc (__aarch64_ldadd4_acq) or of libatomic
// (__atomic_fetch_add_16) performs. Nothing for any other symbol.
std::optional<Instruction> atomic_function(std::string_view symbol);

// Whether it is Kokkos's function that adds to an int, or subtracts. Where that is not inlined,
// Kokkos's own counters and the user's share it, and only each call shows whose it is.
bool adds_to_int(std::string_view symbol);

}  // namespace atomicheck::detail::codegen
