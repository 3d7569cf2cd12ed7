// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// After the memory model tables of LLVM's "User Guide for AMDGPU Backend", and its
// SIMemoryLegalizer.cpp, for each AmdGeneration.

#include "atomicheck/hardware/amd_generation.hpp"
#include "atomicheck/isa/read/readers.hpp"

namespace atomicheck::detail::codegen {
namespace {

Number number_named(char letter) {
  return letter == 'f'                    ? Number::real
         : letter == 's' || letter == 'i' ? Number::signed_integer
         : letter == 'u'                  ? Number::unsigned_integer
                                          : Number::bits;
}

class Reader {
 public:
  Reader(const InstructionText& text, const std::string& architecture)
      : opcode_(text.mnemonic),
        operands_(text.operands),
        generation_(amd_generation(architecture)) {}

  Instruction read() const {
    if (opcode_.starts_with("ds_")) return local_data_share(opcode_);
    if (!opcode_.starts_with("global_") && !opcode_.starts_with("flat_")) return fence_or_flow();
    const std::string access = opcode_.substr(opcode_.find('_') + 1);
    const std::string rest = access.substr(access.find('_') + 1);
    if (access.starts_with("atomic_")) return atomic(rest);
    const bool is_load = access.starts_with("load_");
    return is_load || access.starts_with("store_") ? load_or_store(is_load, rest) : fence_or_flow();
  }

 private:
  bool has(const char* modifier) const { return contains(operands_, modifier); }

  bool names_scopes() const {
    return generation_ == AmdGeneration::gfx12 || generation_ == AmdGeneration::gfx125;
  }

  bool has_scope_bits() const { return generation_ == AmdGeneration::gfx942 || names_scopes(); }

  Scope scope_bits() const {
    if (names_scopes())
      return has("scope:SCOPE_SYS")   ? Scope::node
             : has("scope:SCOPE_DEV") ? Scope::device
                                      : Scope::core;
    return !has("sc1") ? Scope::core : has("sc0") ? Scope::node : Scope::device;
  }

  Instruction atomic(const std::string& rest) const {
    Instruction instruction;
    instruction.is = Is::atomic;
    std::string name = rest.substr(0, rest.find('_'));
    const bool is_extreme = name.ends_with("min") || name.ends_with("max");
    const char prefix = is_extreme && name.size() == 4 ? name.front() : ' ';
    if (prefix != ' ') name.erase(0, 1);
    instruction.name = name == "swap" ? "exch" : name.ends_with("cmpswap") ? "cas" : name;
    instruction.bits = rest.ends_with("x2") || rest.ends_with("64") ? 64 : 32;
    const std::size_t type = rest.rfind('_');
    const char letter = prefix != ' ' ? prefix : type == std::string::npos ? 'b' : rest[type + 1];
    instruction.number = number_named(letter);
    instruction.scope = names_scopes()                    ? scope_bits()
                        : has_scope_bits() && !has("sc1") ? Scope::device
                                                          : Scope::node;
    return instruction;
  }

  // Such as "ds_add_rtn_u32", "ds_cmpst_b64" and "ds_write2_b32".
  static Instruction local_data_share(const std::string& opcode) {
    const std::size_t start = opcode.starts_with("ds_pk_") ? 6 : 3;
    const std::string stem = opcode.substr(start, opcode.find('_', start) - start);
    Instruction instruction;
    for (const char* name : {"add", "sub", "inc", "dec", "min", "max", "and", "or", "xor"}) {
      if (stem == name) instruction.name = name;
    }
    if (stem.starts_with("cmpst")) instruction.name = "cas";
    if (stem.ends_with("xchg")) instruction.name = "exch";
    instruction.is = !instruction.name.empty()                                ? Is::atomic
                     : stem.starts_with("write") || stem.starts_with("store") ? Is::store
                     : stem.starts_with("read") || stem.starts_with("load")   ? Is::load
                                                                              : Is::other;
    instruction.bits = opcode.ends_with("128")  ? 128
                       : opcode.ends_with("96") ? 96
                       : opcode.ends_with("64") ? 64
                                                : 32;
    if (stem.find('2') != std::string::npos) instruction.bits *= 2;
    instruction.number = number_named(opcode[opcode.rfind('_') + 1]);
    instruction.scope = Scope::core;
    instruction.in_scratch = true;
    return instruction;
  }

  Instruction load_or_store(bool is_load, const std::string& width) const {
    Instruction instruction;
    instruction.is = is_load ? Is::load : Is::store;
    instruction.bits = contains_any(width, {"x4", "128"})                ? 128
                       : contains_any(width, {"x3", "96"})               ? 96
                       : contains_any(width, {"x2", "64"})               ? 64
                       : contains(width, "byte") || width.ends_with('8') ? 8
                       : contains_any(width, {"short", "16"})            ? 16
                                                                         : 32;
    instruction.scope = has_scope_bits()         ? scope_bits()
                        : !is_load || has("glc") ? Scope::node
                                                 : Scope::core;
    return instruction;
  }

  // A work-group shares one cache, or else orders itself by these same instructions.
  Instruction fence_or_flow() const {
    Instruction instruction;
    instruction.acquires = instruction.releases = Scope::core;
    const auto acquires = [&](const char* wanted, Scope scope) {
      if (opcode_ == wanted) instruction.acquires = scope;
    };
    const auto releases = [&](const char* wanted, Scope scope) {
      if (opcode_ == wanted) instruction.releases = scope;
    };
    const char* waits_for_stores = has("vmcnt(0)") ? "s_waitcnt" : "";
    switch (generation_) {
      case AmdGeneration::gfx906:
      case AmdGeneration::gfx908:  // their L2 needs no instruction
        acquires("buffer_wbinvl1_vol", Scope::node);
        releases(waits_for_stores, Scope::node);
        break;
      case AmdGeneration::gfx90a:
        acquires("buffer_wbinvl1_vol", Scope::device);
        acquires("buffer_invl2", Scope::node);
        releases(waits_for_stores, Scope::device);
        releases("buffer_wbl2", Scope::node);
        break;
      case AmdGeneration::gfx942:
        acquires("buffer_inv", scope_bits());
        releases("buffer_wbl2", scope_bits());
        break;
      case AmdGeneration::gfx10:
      case AmdGeneration::gfx11:
        acquires("buffer_gl1_inv", Scope::node);
        releases("s_waitcnt_vscnt", Scope::node);
        break;
      case AmdGeneration::gfx12:
        acquires("global_inv", scope_bits());
        releases("s_wait_storecnt", Scope::device);
        releases("s_wait_storecnt_dscnt", Scope::device);
        releases("global_wb", scope_bits());
        break;
      case AmdGeneration::gfx125:  // a device has several L2 caches, so waiting is not enough
        acquires("global_inv", scope_bits());
        releases("global_wb", scope_bits());
        break;
      case AmdGeneration::unknown: break;
    }
    if (opcode_.ends_with(':')) instruction.is = Is::label;
    if (opcode_ == "s_branch" || opcode_.starts_with("s_cbranch")) instruction.is = Is::branch;
    // Sequential consistency takes no instruction beyond those of acquire and release.
    instruction.serialises = Scope::node;
    return instruction;
  }

  std::string opcode_;
  std::string_view operands_;
  AmdGeneration generation_;
};

}  // namespace

Instruction read_amd(std::string_view line, const std::string& architecture) {
  const InstructionText text(line);
  Instruction instruction = Reader(text, architecture).read();
  instruction.text = text.mnemonic;
  return instruction;
}

}  // namespace atomicheck::detail::codegen
