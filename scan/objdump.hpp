// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// GNU's and LLVM's objdump, made to print a host's code alike.

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "atomicheck/support/tool.hpp"

namespace atomicheck::detail::scan {

struct Disassembled {
  // The symbol is as objdump heads the code with it, such as "f", "f@plt", "f+0x20" or ".text".
  std::function<void(std::string_view symbol, std::uint64_t address)> on_heading;
  // One whole instruction with its relocation. Of x86's prefixes, it has only "lock".
  std::function<void(std::string_view text, std::uint64_t address)> on_instruction;
};

// For a file that has code. Returns why it failed, or an empty text.
std::string run_objdump(const Command& command, const Disassembled& receiver);

}  // namespace atomicheck::detail::scan
