// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/codegen/herd/dialect.hpp"

namespace atomicheck::detail::codegen::herd {

Dialect::Dialect(Isa isa) : isa_(isa) {
  if (isa == Isa::x86_64) throw NoAnswer("only Arm and POWER are translated for herd7");
}

// Compilers take these last.
int Dialect::reserved(int index) const {
  constexpr std::array<int, reserved_count> arm{16, 17, 18, 25, 26, 27, 28};
  return is_arm() ? arm.at(index) : 14 + index;
}

std::string Dialect::operand(int number, int bits) const {
  return (!is_arm() ? "r" : bits == 64 ? "x" : "w") + std::to_string(number);
}

std::string Dialect::address(Location location, bool is_indexed) const {
  const std::string base = operand(reserved(static_cast<int>(location)), 64);
  return is_arm() ? '[' + base + ']' : is_indexed ? "r0," + base : "0(" + base + ')';
}

Code Dialect::load(int to, Location location, int bits) const {
  return {(is_arm()     ? "ldr "
           : bits == 64 ? "ld "
                        : "lwz ") +
          operand(to, bits) + ',' + address(location)};
}

Code Dialect::store(int from, Location location, int bits) const {
  return {(is_arm()     ? "str "
           : bits == 64 ? "std "
                        : "stw ") +
          operand(from, bits) + ',' + address(location)};
}

// On POWER an acquire would follow, but nothing comes after these loads.
Code Dialect::seq_cst_load(int to, Location location) const {
  if (is_arm()) return {"ldar " + operand(to) + ',' + address(location)};
  return {"sync", load(to, location).front()};
}

Code Dialect::seq_cst_store(int from, Location location) const {
  if (is_arm()) return {"stlr " + operand(from) + ',' + address(location)};
  return {"sync", store(from, location).front()};
}

Code Dialect::exchange(int to, int from, Location location) const {
  if (is_arm()) return {"swp " + operand(from) + ',' + operand(to) + ',' + address(location)};
  return {"Lswap:", "lwarx " + operand(to) + ',' + address(location, true),
          "stwcx. " + operand(from) + ',' + address(location, true), "bne Lswap"};
}

Code Dialect::branch_unless_zero(int number, const std::string& label) const {
  if (is_arm()) return {"cbnz " + operand(number) + ',' + label};
  return {"cmpwi " + operand(number) + ",0", "bne " + label};
}

}  // namespace atomicheck::detail::codegen::herd
