// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The assembly that herd7 reads, for Arm and POWER.

#include <array>
#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

#include "atomicheck/isa/listing.hpp"

namespace atomicheck::detail::codegen::herd {

// One thread: an instruction or a label in each line.
using Code = std::vector<std::string>;

// The test could not be written or run, so the model has said nothing.
class NoAnswer : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// x and y are what a function's arguments point to, and x8 is the second word of a pair at x.
enum class Location : std::uint8_t { x, x8, y, z, lock };
inline constexpr std::array location_names{"x", "x8", "y", "z", "lock"};

// Registers that compiled code must leave alone: one points to each location, and these follow.
enum Reserved : std::uint8_t { holds_one = location_names.size(), holds_data, reserved_count };

class Dialect {
 public:
  // Throws a NoAnswer for x86.
  explicit Dialect(Isa isa);

  Isa isa() const { return isa_; }
  const char* architecture() const { return is_arm() ? "AArch64" : "PPC"; }
  const char* model() const { return is_arm() ? "aarch64.cat" : "ppc.cat"; }

  // The numbers of registers. Results are returned in those of the first arguments.
  int argument(int index) const { return (is_arm() ? 0 : 3) + index; }
  int reserved(int index) const;
  // As the states of a test name it.
  std::string name(int number) const { return (is_arm() ? "X" : "r") + std::to_string(number); }
  // As an instruction names it.
  std::string operand(int number, int bits = 32) const;
  // The operand by which any instruction can access the location.
  std::string address(Location location, bool is_indexed = false) const;

  // Pieces of the code around a call, as the processor's ABI maps C++ to instructions.
  Code load(int to, Location location, int bits = 32) const;
  Code store(int from, Location location, int bits = 32) const;
  Code seq_cst_load(int to, Location location) const;
  Code seq_cst_store(int from, Location location) const;
  Code exchange(int to, int from, Location location) const;
  Code full_fence() const { return {is_arm() ? "dmb ish" : "sync"}; }
  std::string clear(int number) const {
    return (is_arm() ? "mov " : "li ") + operand(number) + (is_arm() ? ",#0" : ",0");
  }
  Code branch_unless_zero(int number, const std::string& label) const;

 private:
  bool is_arm() const { return isa_ == Isa::arm64; }

  Isa isa_;
};

inline Code& operator+=(Code& code, const Code& more) {
  code.insert(code.end(), more.begin(), more.end());
  return code;
}

// A compiled function as a part of a thread. Its accesses, fences and branches stay as they are.
// herd7 cannot compute with addresses, so that code is left out and each access names its location.
// Only the branches that repeat a loop go backwards. Throws a NoAnswer.
Code translate(const Listing& listing, const Dialect& dialect);

}  // namespace atomicheck::detail::codegen::herd
