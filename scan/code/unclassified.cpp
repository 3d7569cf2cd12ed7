// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Instructions that are or may be atomics, of a kind that no reader here knows.

#include "scan/code/atomics.hpp"

namespace atomicheck::detail::scan {
namespace {

bool looks_atomic(Isa isa, std::string_view line) {
  const std::string_view name = InstructionText(line).mnemonic;
  switch (isa) {
    case Isa::x86_64: return name == "lock";
    case Isa::arm64: return starts_with_any(name, {"cas", "swp", "rcw", "st64b"});
    case Isa::ppc64le: break;
    case Isa::ptx:
      return starts_with_any(name, {"atom.", "red.", "sured.", "multimem.red.", "cp.reduce."});
    case Isa::sass:
      return contains(name, "ATOM") ||
             (contains(up_to(name, "."), "RED") && !contains(name, "REDUX"));
    case Isa::amd:
      return contains(name, "_atomic_") ||
             starts_with_any(
                 name, {"ds_rsub", "ds_mskor", "ds_cond", "ds_wrap", "ds_append", "ds_consume"});
  }
  return true;
}

}  // namespace

Positions find_unclassified(Function& function) {
  Positions found;
  for (const int at : function.candidates()) {
    const Instruction& instruction = function[at];
    const bool is_fence = function.isa() == Isa::x86_64 && instruction.serialises == Scope::system;
    const bool is_known = instruction.is == Is::atomic && !instruction.name.empty();
    if (is_undecoded(function.line(at)) ||
        (!is_known && !is_fence && looks_atomic(function.isa(), function.line(at)))) {
      found.insert(at);
    }
  }
  std::erase_if(found, [&](int at) { return function.is_data(at); });
  return found;
}

}  // namespace atomicheck::detail::scan
