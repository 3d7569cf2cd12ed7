// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Each reader runs a toolchain's disassembler, and hands its functions to a collector.

#include <functional>
#include <map>
#include <string>

#include "scan/binary.hpp"
#include "scan/collector.hpp"

namespace atomicheck::detail::scan {

// A file that the user named. An archive has several objects, whose functions call each other.
class Input {
 public:
  Input(std::string name, Findings& findings) : name_(std::move(name)), findings_(findings) {}

  Collector& collector(const Target& target) {
    return collectors_.try_emplace(target, name_, target, findings_).first->second;
  }
  bool has_read(const Target& target) const { return collectors_.contains(target); }
  // Does nothing if there is no cause.
  void note_unread(const std::string& what, const std::string& cause) {
    if (!cause.empty()) add_once(findings_.unread, "the " + what + " in " + name_ + ": " + cause);
  }
  void note_stripped(const Target& target) { findings_.stripped.insert(target); }

  void finish() {
    for (auto& [target, collector] : collectors_) collector.finish();
  }

 private:
  std::string name_;
  Findings& findings_;
  std::map<Target, Collector> collectors_;
};

struct Disassembled {
  // The symbol is as objdump heads the code with it, such as "f", "f@plt", "f+0x20" or ".text".
  std::function<void(std::string_view symbol, std::uint64_t address)> on_heading;
  // One whole instruction with its relocation. Of x86's prefixes, it has only "lock".
  std::function<void(std::string_view text, std::uint64_t address)> on_instruction;
};

// For a file that has code. Returns why it failed, or an empty text.
std::string run_objdump(const Command& command, const Disassembled& receiver);

void read_host_code(const std::string& path, const Elf& elf, Input& input);
// A host's file with code for NVIDIA's GPUs, or a cubin.
void read_cuda_code(const std::string& path, Input& input);
void read_amd_bundles(std::string_view section, Input& input);
void read_amd_code(const std::string& path, const std::string& target, Input& input);

// Fills in the lines of the collector's new sites, if the file has them and one of the tools is
// there.
void find_source_lines(const std::string& path, const Elf& elf, const Names& addr2lines,
                       Collector& collector);

// Throws an InputError if it is no program, library or object file.
void scan_file(const std::string& path, Findings& findings);

}  // namespace atomicheck::detail::scan
