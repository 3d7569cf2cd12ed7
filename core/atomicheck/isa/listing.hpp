// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// A host's function as a compiler prints it: its paths, and where each of its accesses goes.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "atomicheck/isa/assembly.hpp"

namespace atomicheck::detail::codegen {

enum class Isa : std::uint8_t { x86_64, arm64, ppc64le };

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
Listing read_listing(std::string_view function, Isa isa, int pointers = 1);

// Fills in the places of the steps.
void follow_addresses(Listing& listing, Isa isa, int pointers);

// The numbers of the general registers that the text names.
std::vector<int> registers_in(std::string_view text, Isa isa);

// The register with the address for a call of one of libgcc's outline atomics.
int address_register_of(const Instruction& outline_atomic);

}  // namespace atomicheck::detail::codegen
