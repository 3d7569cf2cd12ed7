// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Operands that a compiler treats in a way of their own: identities, which it may turn into a load;
// values that fix the result, which it may turn into a store; 1 and -1; powers of two; and the
// limits of an instruction's immediate field. A narrower type takes their low bits.

#include <array>
#include <cstdint>
#include <limits>
#include <type_traits>

#include "atomicheck/model/call.hpp"

namespace atomicheck::detail::call_sites {

template <class T, class... Numbers>
constexpr std::array<T, sizeof...(Numbers)> array_of(Numbers... numbers) {
  return {static_cast<T>(numbers)...};
}

template <Op op, class T>
constexpr auto real_constants() {
  constexpr T largest = std::numeric_limits<T>::max();
#if __FINITE_MATH_ONLY__ || defined(__NO_SIGNED_ZEROS__)
  // Such a compiler may even put -0 for a 0 nearby, so ordinary numbers stand in.
  constexpr T infinity = largest / 2;
  constexpr T negative_zero = -2;
#else
  constexpr T infinity = std::numeric_limits<T>::infinity();
  constexpr T negative_zero = -0.0;
#endif
  if constexpr (op == Op::div) {
    return array_of<T>(1, -1, 2, 3);
  } else if constexpr (op == Op::mul) {
    return array_of<T>(0, 1, -1, 2, 0.1);
  } else {
    return array_of<T>(0, negative_zero, 1, -1, 0.1, largest, -infinity);
  }
}

template <Op op, class T>
constexpr auto integer_constants() {
  constexpr int bits = sizeof(T) * 8;
  constexpr T least = std::numeric_limits<T>::min();
  constexpr T largest = std::numeric_limits<T>::max();
  constexpr std::uint64_t top = std::uint64_t{1} << (bits - 1);
  constexpr std::uint64_t middle = std::uint64_t{1} << bits / 2;  // bit 32 of a 64-bit type
  constexpr std::uint64_t large = 0x123456789abcdef1;
  if constexpr (op == Op::lshift || op == Op::rshift) {
    return array_of<T>(0, 1, bits / 2, bits - 1);
  } else if constexpr (op == Op::mul) {
    return array_of<T>(0, 1, -1, middle);
  } else if constexpr (op == Op::div || op == Op::mod) {
    return array_of<T>(1, -1, 7, middle);
  } else if constexpr (op == Op::bit_and) {
    return array_of<T>(0, -1, ~1, ~(middle / 2), ~middle, ~top, middle - 1, -middle);
  } else if constexpr (op == Op::bit_or || op == Op::bit_xor) {
    return array_of<T>(0, -1, 1, middle / 2, middle, top, middle - 1, -middle);
  } else if constexpr (op == Op::min || op == Op::max) {
    return array_of<T>(0, 1, -1, middle, least, largest);
  } else if constexpr (op == Op::add || op == Op::sub) {
    return array_of<T>(0, 1, -1, 128, middle / 2, -(middle / 2), middle, top, large);
  } else {
    return array_of<T>(0, -1, middle / 2, large);
  }
}

template <Op op, class T>
constexpr auto find_constants() {
  if constexpr (op == Op::inc || op == Op::dec) {
    return array_of<T>(1);
  } else if constexpr (std::is_floating_point_v<T>) {
    return real_constants<op, T>();
  } else {
    return integer_constants<op, T>();
  }
}

template <Op op, class T>
inline constexpr auto constants = find_constants<op, T>();

// Device code can read a scalar constant, but not an array.
template <Op op, class T, int index>
inline constexpr T constant = constants<op, T>[index];

}  // namespace atomicheck::detail::call_sites
