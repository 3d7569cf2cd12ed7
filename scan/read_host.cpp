// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <algorithm>
#include <map>
#include <set>

#include "scan/readers.hpp"
#include "scan/symbols.hpp"

namespace atomicheck::detail::scan {
namespace {

constexpr int longest_part = 100'000;  // instructions

// libgcc's atomics for arm64 choose between one instruction and a loop. Stripping takes their
// names, which this gives back. Empty for any other function.
std::string outline_atomic_symbol(Function& function) {
  constexpr int longest = 24;
  if (function.isa() != Isa::arm64 || function.size() > longest || function.candidates().size() < 3)
    return {};
  const int first = function.candidates()[0];
  const Instruction& atomic = function[first];
  if (atomic.is != Is::atomic || !function[function.candidates()[1]].exclusive) return {};
  const std::string_view mnemonic = up_to(function.line(first), "\t");
  for (const char* stem : {"cas", "swp", "ldadd", "ldclr", "ldset", "ldeor"}) {
    if (mnemonic.starts_with(stem))
      return "__aarch64_" + (stem + std::to_string(atomic.bits / 8)) + "_relax";
  }
  return {};
}

bool is_atomic_function(std::string_view symbol) {
  return atomic_function(symbol) || openmp_atomic(symbol);
}

// Such as 3fd8 in "call *0x2fe2(%rip) # 3fd8 <f>" or in "bl 0x3fd8".
std::uint64_t address_named_in(std::string_view text) {
  const std::string_view before = up_to(text, " <");
  return leading_hex(before.substr(before.find_last_of(" \tx") + 1));
}

// Cuts a file's instructions into functions, and finds what each of them calls.
class Disassembly {
 public:
  Disassembly(const Elf& elf, const Target& target, Collector& collector,
              const HostSymbols& symbols)
      : elf_(elf), collector_(collector), function_(target.isa, target.name), symbols_(symbols) {
    for (const auto& [address, symbol] : symbols.imports) {
      if (is_atomic_function(symbol)) uncalled_.insert(symbol);
    }
    imports_atomics_ = !uncalled_.empty();
  }

  void read_heading(std::string_view symbol, std::uint64_t address) {
    // objdump also heads code that has no symbol, with the section or a symbol nearby.
    const bool is_own = !symbol.starts_with('.') && !contains_any(symbol, {"+0x", "-0x"});
    start(is_own ? symbols_.main_name(up_to(symbol, "@")) : "", address);
    is_stub_ = contains(symbol, "@plt") || symbol.starts_with(".plt");
  }

  void read_instruction(std::string_view text, std::uint64_t address) {
    if (const auto named = symbols_.functions.find(address); named != symbols_.functions.end()) {
      start(named->second, address);
    } else if (may_start_function_ && function_.size() > 0 && elf_.starts_function(address)) {
      start("", address);
    }
    if (is_stub_) return;
    may_start_function_ =
        address % 16 == 15 || function_.isa() == Isa::arm64 ||
        starts_with_any(text, {"ret", "j", "call", "nop", "xchg", "int3", "ud2", "hlt"});
    note_callee(text);
    function_.add(address, text);
    // Without symbols and unwind tables, a whole library would be held as one function.
    if (function_.size() > longest_part && text.starts_with("ret"))
      start(function_.symbol(), function_.start_address());
  }

  void finish() {
    start("", 0);
    for (const std::string& symbol : uncalled_) note_pointer_to(symbol);
  }

  const SymbolsByAddress& found_outline_atomics() const { return found_outline_atomics_; }

 private:
  void start(std::string_view symbol, std::uint64_t address) {
    if (const std::string outline =
            function_.symbol().empty() ? outline_atomic_symbol(function_) : "";
        !outline.empty()) {
      found_outline_atomics_[function_.start_address()] = outline;
    } else {
      collector_.add(function_);
    }
    const bool is_whole = function_.size() <= longest_part && shows_functions_;
    function_.start(symbol, address, is_whole);
    is_stub_ = false;
  }

  // A function whose address is taken counts too: OpenMP runs a kernel's body that way.
  void note_callee(std::string_view& text) {
    if (text.starts_with("adrp")) {
      pages_[std::string(InstructionText(text).operand(0))] = address_named_in(text);
    } else if (text.starts_with("add\tx") && !pages_.empty()) {
      const InstructionText sum(text);
      const auto page = pages_.extract(std::string(sum.operand(1)));
      if (const auto offset = number_in(after(sum.operand(2), "#")); page && offset)
        note_address(page.mapped() + *offset);
    }
    const bool transfers = starts_with_any(text, {"call", "j", "bl\t", "b\t"});
    const bool is_relocated = !elf_.is_linked() && contains(text, ": R_");
    const bool names_address =
        transfers ? !contains(text, "*") || contains(text, "(%rip)")
                  : (text.starts_with("lea") || imports_atomics_) && contains(text, "(%rip)");
    if (!is_relocated && !names_address) return;
    const std::uint64_t address = address_named_in(text);
    if (const std::string_view symbol = symbols_.at(address); !symbol.empty()) {
      named_call_ = std::string(up_to(text, " <")).append(" <").append(symbol) + '>';
      text = named_call_;
    }
    const std::string_view symbol = InstructionText(text).symbol;
    if (symbol.empty()) return note_address(address);
    if (transfers && adds_to_int(symbol)) return;  // the collector judges each such call
    if (!is_atomic_function(symbol)) return collector_.note_call(symbols_.main_name(symbol));
    uncalled_.erase(std::string(symbol));
    if (!transfers) note_pointer_to(std::string(symbol));
  }

  void note_address(std::uint64_t address) {
    if (const std::string_view symbol = symbols_.at(address); !symbol.empty())
      return collector_.note_call(symbols_.main_name(symbol));
    if (elf_.starts_function(address)) collector_.note_call(address);
  }

  void note_pointer_to(const std::string& symbol) {
    collector_.note_unclassified("a call of " + symbol + " through a pointer");
  }

  const Elf& elf_;
  Collector& collector_;
  Function function_;
  const HostSymbols& symbols_;
  bool shows_functions_ = elf_.has_unwind_table() || !elf_.is_stripped();
  bool is_stub_ = false;
  bool may_start_function_ = false;
  bool imports_atomics_ = false;
  std::set<std::string> uncalled_;              // of those imports
  std::map<std::string, std::uint64_t> pages_;  // that adrp has left in registers
  SymbolsByAddress found_outline_atomics_;
  std::string named_call_;
};

// The plain name serves only where it is this machine's own processor.
Names tools_for(const Target& target, const std::string& tool) {
#ifdef __aarch64__
  const bool is_native = target.isa == Isa::arm64;
#else
  const bool is_native = target.isa == Isa::x86_64;
#endif
  const char* triplet = target.isa == Isa::x86_64 ? "x86_64-linux-gnu-" : "aarch64-linux-gnu-";
  return {is_native ? tool : triplet + tool, "llvm-" + tool};
}

}  // namespace

void read_host_code(const std::string& path, const Elf& elf, Input& input) {
  if (!elf.is_readable() || (elf.machine() != EM_X86_64 && elf.machine() != EM_AARCH64))
    return input.note_unread("host code", "it is for neither x86-64 nor arm64");
  const Target target =
      elf.machine() == EM_X86_64 ? Target{Isa::x86_64, "x86_64"} : Target{Isa::arm64, "arm64"};
  const std::string what = target.name + " code";
  if (elf.has_section_starting(".gnu.lto_") && elf.section(".text").empty())
    return input.note_unread(what, "with link-time optimisation, only the linked file has it");
  if (elf.is_linked() && elf.section(".text").empty())
    return input.note_unread(what, "the file has no section .text");
  if (!elf.has_code()) return;
  const Names objdumps = tools_for(target, "objdump");
  Command command{first_on_path(objdumps), "--disassemble", "--no-show-raw-insn", "--wide", path};
  if (command[0].empty()) return input.note_unread(what, objdumps[0] + " is not on PATH");
  if (!elf.is_linked()) command.emplace_back("--reloc");
  if (command[0] == objdumps[1]) command.emplace_back("--print-imm-hex");
  // Before version 15, LLVM's decodes only the extensions that it is told of.
  if (command[0] == objdumps[1] && target.isa == Isa::arm64) {
    command.emplace_back(
        "--mattr=+all,+v8.8a,+lse,+rcpc,+crypto,+sha3,+sm4,+fp16fml,+mte,+sve2,+sve2-aes,"
        "+sve2-bitperm,+f32mm,+f64mm,+sme");
  }

  HostSymbols symbols = read_symbols(path, elf);
  const auto read_into = [&](Collector& collector) {
    Disassembly code(elf, target, collector, symbols);
    input.note_unread(
        what, run_objdump(command, {std::bind_front(&Disassembly::read_heading, &code),
                                    std::bind_front(&Disassembly::read_instruction, &code)}));
    code.finish();
    return code.found_outline_atomics();
  };
  const bool is_stripped = elf.is_stripped() && symbols.functions.empty();
  if (is_stripped) input.note_stripped(target);
  if (is_stripped && target.isa == Isa::arm64) {
    Findings ignored;
    Collector first_pass("", target, ignored);
    symbols.outline_atomics = read_into(first_pass);
  }
  read_into(input.collector(target));
  find_source_lines(path, elf, tools_for(target, "addr2line"), input.collector(target));
}

}  // namespace atomicheck::detail::scan
