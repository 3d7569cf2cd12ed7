// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Makes each call of desul count as one atomic. Its compare-exchange loops begin with a plain read,
// and its updates under a lock are plain.

#include <desul/atomics/Common.hpp>
#include <desul/atomics/Macros.hpp>
#include <type_traits>

#include "runtime.hpp"

namespace atomicheck::race {

constexpr Order order_of(desul::MemoryOrderRelaxed) { return relaxed; }
constexpr Order order_of(desul::MemoryOrderAcquire) { return acquire; }
constexpr Order order_of(desul::MemoryOrderRelease) { return release; }
constexpr Order order_of(desul::MemoryOrderAcqRel) { return acquire_release; }
constexpr Order order_of(desul::MemoryOrderSeqCst) { return acquire_release; }

// A Kokkos with Serial alone may give this scope to all that the application meant as atomic.
template <class Scope>
inline constexpr bool is_atomic_scope =
#ifdef KOKKOS_ENABLE_ATOMICS_BYPASS
    true;
#else
    !std::is_same_v<Scope, desul::MemoryScopeCaller>;
#endif

struct NoCell {};

class AtomicCall {
 public:
  template <class T, class MemoryOrder, class Scope>
  [[gnu::always_inline]] AtomicCall(const T* cell, const char* name, MemoryOrder, Scope)
      : has_begun_(is_atomic_scope<Scope> &&
                   begin_atomic(cell, sizeof(T), name, order_of(MemoryOrder()),
                                std::is_integral_v<T>         ? Number::integer
                                : std::is_floating_point_v<T> ? Number::floating
                                                              : Number::other)) {}

  template <class MemoryOrder, class Scope>
  [[gnu::always_inline]] AtomicCall(NoCell, const char*, MemoryOrder, Scope) {
    if (is_atomic_scope<Scope>) memory_fence(order_of(MemoryOrder()));
  }

  [[gnu::always_inline]] ~AtomicCall() {
    if (has_begun_) end_atomic();
  }

  AtomicCall(const AtomicCall&) = delete;
  AtomicCall& operator=(const AtomicCall&) = delete;

 private:
  bool has_begun_ = false;
};

}  // namespace atomicheck::race

namespace desul {
// Each function of desul has a parameter of this name, except the fence.
inline constexpr atomicheck::race::NoCell dest{};
}  // namespace desul

#undef DESUL_IF_ON_HOST
#define DESUL_IF_ON_HOST(...)                                                       \
  {                                                                                 \
    const ::atomicheck::race::AtomicCall atomic_call(dest, __func__, order, scope); \
    __VA_ARGS__                                                                     \
  }

#include "additions.hpp"
// Only now, since Kokkos's functions call the above.
#include <Kokkos_Atomic.hpp>
