// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Kokkos's additions of numbers, which are most atomics, as one call of the checker. Through desul
// each would be six calls, after which the compiler would load every View's pointer again.

#include <cstdint>
#include <desul/atomics.hpp>
#include <type_traits>

namespace atomicheck::race {

// The library defines it for float, double and the unsigned integers of those sizes.
template <class T>
[[gnu::pure, gnu::visibility("default")]] T atomic_fetch_add(T* cell, T operand,
                                                             const char* name) noexcept;

template <class T>
inline constexpr bool is_added_directly = std::is_arithmetic_v<T> &&
                                          (sizeof(T) == 4 || sizeof(T) == 8);

// Returns the old value.
template <class T>
[[gnu::always_inline]] inline T add(T* cell, T operand, const char* name) {
  using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  using Own = std::conditional_t<std::is_integral_v<T>, Bits, T>;
  // The compiler takes the call as one that writes nothing. These say what it does write, and keep
  // it in its place.
  asm volatile("" : "+m"(*cell));
  auto old = static_cast<T>(
      atomic_fetch_add(reinterpret_cast<Own*>(cell), static_cast<Own>(operand), name));
  asm volatile("" : "+m"(*cell) : "g"(old));
  return old;
}

// Integers wrap round.
template <class T>
[[gnu::always_inline]] inline T sum(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(static_cast<std::uint64_t>(a) + static_cast<std::uint64_t>(b));
  } else {
    return a + b;
  }
}

template <class T>
[[gnu::always_inline]] inline T negated(T value) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(0 - static_cast<std::uint64_t>(value));
  } else {
    return -value;
  }
}

}  // namespace atomicheck::race

// More special than desul's own, which take any order and scope.
#define ATOMICHECK_ADDITION(RESULT, NAME, ...)                                                   \
  template <class T>                                                                             \
  [[gnu::always_inline]] inline std::enable_if_t<atomicheck::race::is_added_directly<T>, RESULT> \
  NAME(T* const cell, const T operand, MemoryOrderRelaxed, MemoryScopeDevice) {                  \
    using namespace atomicheck::race;                                                            \
    const char* const name = #NAME;                                                              \
    return static_cast<RESULT>(__VA_ARGS__);                                                     \
  }

namespace desul {
ATOMICHECK_ADDITION(void, atomic_add, add(cell, operand, name))
ATOMICHECK_ADDITION(void, atomic_sub, add(cell, negated(operand), name))
ATOMICHECK_ADDITION(T, atomic_fetch_add, add(cell, operand, name))
ATOMICHECK_ADDITION(T, atomic_fetch_sub, add(cell, negated(operand), name))
ATOMICHECK_ADDITION(T, atomic_add_fetch, sum(add(cell, operand, name), operand))
ATOMICHECK_ADDITION(T, atomic_sub_fetch, sum(add(cell, negated(operand), name), negated(operand)))
}  // namespace desul

#undef ATOMICHECK_ADDITION
