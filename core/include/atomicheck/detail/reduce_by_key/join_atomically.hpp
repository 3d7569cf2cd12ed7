// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// One atomic join on a device. It avoids Kokkos's lock-based atomics, which can deadlock on CUDA
// and may do nothing on SYCL.

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <type_traits>

#include "atomicheck/detail/reduce_by_key/operations.hpp"
#include "atomicheck/detail/reduce_by_key/teams.hpp"

namespace atomicheck::detail::keyed {

template <class T>
inline constexpr bool needs_lock = (sizeof(T) != 4 && sizeof(T) != 8) || std::alignment_of_v<T> !=
                                                                             sizeof(T);

// The integers that vendors have atomics for.
template <class T>
using Word = std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>;
template <class T>
using Integer = std::conditional_t<std::is_signed_v<T>, std::make_signed_t<Word<T>>, Word<T>>;

template <class Team, class Op, class T, class Scope>
KOKKOS_FUNCTION void join_under_lock(const Op& op, T* cell, const T& value, std::uint32_t* lock,
                                     Scope scope) {
  // Volatile, or the compiler may move the unlocking behind the loop. Lanes that run in lockstep
  // would never get there.
  for (volatile bool done = false; !done;) {
    if (peek(lock) == 0 && Team::compare_exchange(lock, 0U, 1U, scope) == 0) {
      desul::atomic_thread_fence(desul::MemoryOrderAcquire(), scope);
      op.join(*cell, value);
      desul::atomic_thread_fence(desul::MemoryOrderRelease(), scope);
      Team::compare_exchange(lock, 1U, 0U, scope);
      done = true;
    }
  }
}

// For a value that beats one that the cell has held, so that neither is a NaN. Floating numbers
// have the order of their bits, which is reversed if the sign is set.
template <class Team, class Op, class T, class Scope>
KOKKOS_FORCEINLINE_FUNCTION void keep_extreme(T* cell, const T& value, Scope scope) {
  using Signed = std::make_signed_t<Word<T>>;
  if constexpr (std::is_integral_v<T>) {
    Team::template extreme<Op::is_min>(reinterpret_cast<Integer<T>*>(cell),
                                       static_cast<Integer<T>>(value), scope);
  } else if (copy_bits<Signed>(value) >= 0) {
    Team::template extreme<Op::is_min>(reinterpret_cast<Signed*>(cell), copy_bits<Signed>(value),
                                       scope);
  } else {
    Team::template extreme<!Op::is_min>(reinterpret_cast<Word<T>*>(cell), copy_bits<Word<T>>(value),
                                        scope);
  }
}

// Only a type that needs a lock uses `lock`.
template <class Team, class Op, class T, class Scope>
KOKKOS_FORCEINLINE_FUNCTION void join_atomically([[maybe_unused]] const Op& op, T* cell,
                                                 const T& value,
                                                 [[maybe_unused]] std::uint32_t* lock,
                                                 Scope scope) {
  if constexpr (needs_lock<T>) {
    join_under_lock<Team>(op, cell, value, lock, scope);
  } else if constexpr (is_sum<Op> && std::is_floating_point_v<T>) {
    Team::add(cell, value, scope);
  } else if constexpr (is_sum<Op> && std::is_integral_v<T>) {
    Team::add(reinterpret_cast<Word<T>*>(cell), static_cast<Word<T>>(value), scope);
  } else if constexpr (is_extreme<Op> && std::is_arithmetic_v<T>) {
    // Soon hardly a value wins, and a read costs less than an atomic.
    if (Op::beats(value, peek(cell))) keep_extreme<Team, Op>(cell, value, scope);
  } else {
    auto* word = reinterpret_cast<Word<T>*>(cell);
    for (Word<T> old = peek(word);;) {
      T joined = copy_bits<T>(old);
      op.join(joined, value);
      const auto wanted = copy_bits<Word<T>>(joined);
      if (wanted == old) return;
      const Word<T> seen = Team::compare_exchange(word, old, wanted, scope);
      if (seen == old) return;
      old = seen;
    }
  }
}

}  // namespace atomicheck::detail::keyed
