// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Reads the assembly of GPUs and hosts into the few facts that atomics depend on.

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "atomicheck/isa/probe.hpp"

namespace atomicheck::detail::codegen {

struct Instruction {
  enum class Is : std::uint8_t { other, atomic, load, store, label, branch, call, end };

  Is is = Is::other;
  std::string text;
  std::string name;  // an atomic's operation, a label, or the target of a branch or call
  // The function that a host's call or branch goes to, if the text names one. A call to an outline
  // atomic or to libatomic reads as the atomic, load or store that it performs, and has this too.
  std::string callee;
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
};

struct Function {
  std::vector<Instruction> instructions;
  bool takes_lock = false;
  // AMD's branches also skip code for which no lane is left, so they do not show a thread's paths.
  bool is_ptx = false;
};

// By mangled name. `architecture` is such as sm_90 or gfx90a.
std::map<std::string, Function> read_assembly(std::string_view text,
                                              const std::string& architecture);

Instruction read_ptx(const std::vector<std::string>& words);
Instruction read_sass(std::string_view line);
Instruction read_amd(const std::vector<std::string>& words, const std::string& architecture);

// One instruction with no address, bytes or label, as objdump prints it (with -wr, its relocation
// too) or as a compiler does. A branch's target is a label, or an address in hex with no "0x".
Instruction read_x86(std::string_view line);
Instruction read_arm64(std::string_view line);
Instruction read_ppc64(std::string_view line);  // only as a compiler prints it

}  // namespace atomicheck::detail::codegen
