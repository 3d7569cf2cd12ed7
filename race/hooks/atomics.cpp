// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The functions that -fsanitize=thread calls in place of the compiler's own atomics, which are also
// those of std::atomic, std::atomic_ref and OpenMP.

#include "race/rules/atomics.hpp"

#include <atomic>
#include <type_traits>

#include "race/hooks/hook.hpp"

using namespace atomicheck::race;

namespace {

Order order_from(int memory_order) {
  switch (memory_order & 7) {
    case __ATOMIC_RELAXED: return relaxed;
    case __ATOMIC_CONSUME:
    case __ATOMIC_ACQUIRE: return acquire;
    case __ATOMIC_RELEASE: return release;
    default: return acquire_release;
  }
}

template <class T, class Call>
[[gnu::always_inline]] inline T as_atomic(Address code, const volatile T* cell, const char* name,
                                          int order, bool is_write, const Call& call) {
  if (mode != Mode::kernel) {
    access_outside_kernel(reinterpret_cast<Address>(cell), sizeof(T), code, is_write);
    return call();
  }
  begin_atomic_at(code, cell, sizeof(T), name, order_from(order),
                  std::is_floating_point_v<T> ? Number::floating : Number::integer);
  const T result = call();
  end_atomic();
  return result;
}

template <class T>
[[gnu::always_inline]] inline T compare_exchange(Address code, volatile T* cell, T expected,
                                                 T desired, int order) {
  return as_atomic(code, cell, "compare_exchange", order, true, [&] {
    __atomic_compare_exchange_n(cell, &expected, desired, false, __ATOMIC_SEQ_CST,
                                __ATOMIC_SEQ_CST);
    return expected;
  });
}

}  // namespace

namespace atomicheck::race {

// For additions.hpp.
template <class T>
// NOLINTNEXTLINE(bugprone-exception-escape): a checker without memory ends the program
__attribute__((visibility("default"))) T atomic_fetch_add(T* cell, T operand,
                                                          const char* name) noexcept {
  return as_atomic(ATOMICHECK_CALLER, cell, name, __ATOMIC_RELAXED, true, [&] {
    return std::atomic_ref(*cell).fetch_add(operand, std::memory_order_relaxed);
  });
}

template float atomic_fetch_add(float*, float, const char*) noexcept;
template double atomic_fetch_add(double*, double, const char*) noexcept;
template std::uint32_t atomic_fetch_add(std::uint32_t*, std::uint32_t, const char*) noexcept;
template std::uint64_t atomic_fetch_add(std::uint64_t*, std::uint64_t, const char*) noexcept;

}  // namespace atomicheck::race

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ATOMICHECK_UPDATE(BITS, T, NAME, BUILTIN)                                        \
  ATOMICHECK_HOOK T __tsan_atomic##BITS##_##NAME(volatile T* cell, T value, int order) { \
    return as_atomic(ATOMICHECK_CALLER, cell, #NAME, order, true,                        \
                     [&] { return BUILTIN(cell, value, __ATOMIC_SEQ_CST); });            \
  }

#define ATOMICHECK_COMPARE_EXCHANGE(BITS, T, STRENGTH)                                    \
  ATOMICHECK_HOOK int __tsan_atomic##BITS##_compare_exchange_##STRENGTH(                  \
      volatile T* cell, T* expected, T desired, int order, int /*order_on_failure*/) {    \
    const T found = compare_exchange(ATOMICHECK_CALLER, cell, *expected, desired, order); \
    return std::exchange(*expected, found) == found ? 1 : 0;                              \
  }

#define ATOMICHECK_ATOMIC_HOOKS(BITS, T)                                                   \
  ATOMICHECK_HOOK T __tsan_atomic##BITS##_load(const volatile T* cell, int order) {        \
    return as_atomic(ATOMICHECK_CALLER, cell, "atomic load", order, false,                 \
                     [&] { return __atomic_load_n(cell, __ATOMIC_SEQ_CST); });             \
  }                                                                                        \
  ATOMICHECK_HOOK void __tsan_atomic##BITS##_store(volatile T* cell, T value, int order) { \
    as_atomic(ATOMICHECK_CALLER, cell, "atomic store", order, true,                        \
              [&] { return __atomic_exchange_n(cell, value, __ATOMIC_SEQ_CST); });         \
  }                                                                                        \
  ATOMICHECK_HOOK T __tsan_atomic##BITS##_compare_exchange_val(                            \
      volatile T* cell, T expected, T desired, int order, int /*order_on_failure*/) {      \
    return compare_exchange(ATOMICHECK_CALLER, cell, expected, desired, order);            \
  }                                                                                        \
  ATOMICHECK_COMPARE_EXCHANGE(BITS, T, strong)                                             \
  ATOMICHECK_COMPARE_EXCHANGE(BITS, T, weak)                                               \
  ATOMICHECK_UPDATE(BITS, T, exchange, __atomic_exchange_n)                                \
  ATOMICHECK_UPDATE(BITS, T, fetch_add, __atomic_fetch_add)                                \
  ATOMICHECK_UPDATE(BITS, T, fetch_sub, __atomic_fetch_sub)                                \
  ATOMICHECK_UPDATE(BITS, T, fetch_and, __atomic_fetch_and)                                \
  ATOMICHECK_UPDATE(BITS, T, fetch_or, __atomic_fetch_or)                                  \
  ATOMICHECK_UPDATE(BITS, T, fetch_xor, __atomic_fetch_xor)                                \
  ATOMICHECK_UPDATE(BITS, T, fetch_nand, __atomic_fetch_nand)
// NOLINTEND(bugprone-macro-parentheses)

ATOMICHECK_ATOMIC_HOOKS(8, std::uint8_t)
ATOMICHECK_ATOMIC_HOOKS(16, std::uint16_t)
ATOMICHECK_ATOMIC_HOOKS(32, std::uint32_t)
ATOMICHECK_ATOMIC_HOOKS(64, std::uint64_t)
ATOMICHECK_ATOMIC_HOOKS(128, __uint128_t)

ATOMICHECK_HOOK void __tsan_atomic_thread_fence(int order) {
  memory_fence(order_from(order));
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

ATOMICHECK_HOOK void __tsan_atomic_signal_fence(int /*order*/) {}

// Libraries call these themselves when they see -fsanitize=thread.
ATOMICHECK_HOOK void __tsan_acquire(void* object) { acquire_object(object); }
ATOMICHECK_HOOK void __tsan_release(void* object) { release_object(object); }
ATOMICHECK_HOOK void __tsan_mutex_destroy() {}
ATOMICHECK_HOOK void __tsan_mutex_pre_lock() {}
ATOMICHECK_HOOK void __tsan_mutex_post_lock() {}
ATOMICHECK_HOOK int __tsan_mutex_pre_unlock() { return 0; }
ATOMICHECK_HOOK void __tsan_mutex_post_unlock() {}
ATOMICHECK_HOOK void __tsan_mutex_pre_signal() {}
ATOMICHECK_HOOK void __tsan_mutex_post_signal() {}
