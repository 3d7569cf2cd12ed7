// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The statements that CMakeLists.txt puts at the start of Kokkos's functions. Each fault keeps to
// one type, so that the others, and the controls on int, are not touched by it.

#include <Kokkos_Macros.hpp>

#include <cstdint>
#include <type_traits>

namespace planted {

// A device's compiler does not say whether it knows an operand, so there every operand counts.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION bool is_constant([[maybe_unused]] T value) {
  KOKKOS_IF_ON_HOST((return __builtin_constant_p(value);))
  KOKKOS_IF_ON_DEVICE((return true;))
}

// Declared to read no memory, so that a compiler merges two calls whatever is stored in between.
KOKKOS_FUNCTION __attribute__((const, noinline)) inline unsigned peek(std::uintptr_t cell) {
  return *reinterpret_cast<const unsigned*>(cell);  // NOLINT(*-no-int-to-ptr)
}

KOKKOS_FORCEINLINE_FUNCTION bool is_on_stack(const void* cell) {
  const volatile char local = 0;
  const auto here = reinterpret_cast<std::uintptr_t>(&local);
  return reinterpret_cast<std::uintptr_t>(cell) - (here - 0x4000) < 0x8000;
}

// Clang for HIP says whether it knows that, and so uses its instructions for shared memory.
KOKKOS_FORCEINLINE_FUNCTION bool is_in_scratch([[maybe_unused]] const void* cell) {
#if defined(__HIP_DEVICE_COMPILE__)
  const bool is_shared = __builtin_amdgcn_is_shared(cell);
  return __builtin_constant_p(is_shared) && is_shared;
#elif defined(__CUDA_ARCH__)
  return __isShared(cell) != 0;
#else
  return false;
#endif
}

}  // namespace planted

#define FAULT_FOR(TYPE, ...)               \
  if constexpr (std::is_same_v<T, TYPE>) { \
    __VA_ARGS__;                           \
  }
#define FAULT_ORDER desul::MemoryOrderRelaxed(), desul::MemoryScopeDevice()
#define FAULT_STRONG(EXPECTED) \
  atomic_compare_exchange_strong(dest, EXPECTED, desired, success, failure, scope)

#define FAULT_IN_ATOMIC_LOAD        \
  FAULT_FOR(long long, return *ptr) \
  FAULT_FOR(unsigned,               \
            return desul::atomic_compare_exchange(const_cast<T*>(ptr), 0U, 0U, FAULT_ORDER))

// A merged update gives a lane the old value plus its rank times the operand. Here all have rank 0.
#define FAULT_IN_ATOMIC_FETCH_ADD                                          \
  FAULT_FOR(unsigned, if (planted::is_constant(val) && val == 0) return 0) \
  FAULT_FOR(volatile long, long copy = *ptr;                               \
            return desul::atomic_fetch_add(&copy, val, FAULT_ORDER))       \
  FAULT_FOR(float, return desul::atomic_fetch_add(ptr, val, FAULT_ORDER) + 0 * val)

#define FAULT_IN_ATOMIC_FETCH_OR                                                               \
  FAULT_FOR(unsigned long long,                                                                \
            if (planted::is_constant(val) && val == 1ULL << 32) return desul::atomic_fetch_or( \
                ptr, 1ULL, FAULT_ORDER))

#define FAULT_IN_ATOMIC_FETCH_MAX \
  FAULT_FOR(unsigned, const T old = planted::peek(std::uintptr_t(ptr)); if (old > val) return old)
#define FAULT_IN_ATOMIC_FETCH_MIN                                                             \
  FAULT_FOR(long, if (planted::is_in_scratch(ptr)) return desul::atomic_fetch_min(            \
                      reinterpret_cast<unsigned long*>(ptr), static_cast<unsigned long>(val), \
                      FAULT_ORDER))
#define FAULT_IN_ATOMIC_XOR_FETCH \
  FAULT_FOR(long, const T old = desul::atomic_fetch_xor(ptr, val, FAULT_ORDER); return old ^ old)
#define FAULT_IN_ATOMIC_SUB                               \
  FAULT_FOR(long, if (planted::is_on_stack(ptr)) return ) \
  FAULT_FOR(unsigned, if (planted::is_in_scratch(ptr)) return void(*ptr -= val))
#define FAULT_IN_ATOMIC_INCREMENT FAULT_FOR(long, atomic_inc(ptr))
#define FAULT_IN_LOAD_FENCE return;
#define FAULT_IN_STORE_FENCE return;

#define FAULT_IN_WEAK                                               \
  FAULT_FOR(unsigned, T copy = expected; return FAULT_STRONG(copy)) \
  FAULT_FOR(long, FAULT_STRONG(expected); return true)

#define FAULT_IN_ATOMIC_REF FAULT_FOR(unsigned long long, arg = static_cast<unsigned>(arg))
#define FAULT_IN_VIEW_ELEMENT \
  using T = value_type;       \
  FAULT_FOR(unsigned long long, return Kokkos::atomic_sub_fetch(ptr, static_cast<unsigned>(val)))
