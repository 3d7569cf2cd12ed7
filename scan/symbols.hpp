// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What disassemblers name differently or not at all, read from the file itself.

#include <map>
#include <string>

#include "scan/binary.hpp"

namespace atomicheck::detail::scan {

struct HostSymbols {
  // The functions of other files, by each slot and stub through which a linked file calls them.
  SymbolsByAddress imports;
  // Those of a stripped file, if its split debug file is where a debugger would look.
  SymbolsByAddress functions;
  SymbolsByAddress outline_atomics;  // that have lost their names
  // For each further name of a function, the one that stands for all.
  std::map<std::string, std::string, std::less<>> aliases;

  // Empty if none of the three has that address.
  std::string_view at(std::uint64_t address) const;
  std::string_view main_name(std::string_view symbol) const;
};

// All but the outline atomics.
HostSymbols read_symbols(const std::string& path, const Elf& elf);

}  // namespace atomicheck::detail::scan
