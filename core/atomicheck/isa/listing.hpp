// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Functions as a compiler prints them. Of a host's, also its paths and where each access goes.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "atomicheck/isa/instruction.hpp"

namespace atomicheck::detail::codegen {

// A part of the names of desul's tables.
inline constexpr std::string_view lock_table = "SPACE_ATOMIC_LOCKS";

struct DeviceFunction {
  std::vector<Instruction> instructions;
  bool takes_lock = false;
  // AMD's branches also skip code for which no lane is left, so they do not show a thread's paths.
  bool is_ptx = false;
};

// By mangled name. `architecture` is such as sm_90 or gfx90a.
std::map<std::string, DeviceFunction> read_assembly(std::string_view text,
                                                    const std::string& architecture);

// What an address is computed from. Of two in one sum, the later one counts.
enum class Place : std::uint8_t {
  none,
  frame,   // the stack, what was restored from it, and whatever else is not followed
  first,   // the function's first argument
  second,  // its second, if that is a pointer to shared memory
  lock,    // desul's table
};

struct Step {
  Instruction instruction;
  std::string line;
  // The steps that may follow. A branch's target is last, and the number of steps is the return.
  std::vector<std::size_t> next;
  Place accesses = Place::none;
  bool is_displaced = false;     // the register of that address may point beyond the argument
  Place operands = Place::none;  // of those that are not that address
};

using Listing = std::vector<Step>;

// The text of each function whose mangled name has `word`.
std::map<std::string_view, std::string_view> find_functions(std::string_view text,
                                                            std::string_view word);

// The function's first `pointers` arguments, one or two, point to shared memory.
Listing read_listing(std::string_view text, Isa isa, int pointers = 1);

}  // namespace atomicheck::detail::codegen
