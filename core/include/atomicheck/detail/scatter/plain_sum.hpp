// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// A scatter's sum in the cells' own type. fixed_point_sum.hpp has the same members.
//
// A value becomes a Total, which is added to a thread's own bin or atomically to a shared one. A
// slot is the number of a shared bin.

#include <Kokkos_Core.hpp>
#include <type_traits>

#include "atomicheck/detail/reduce_by_key/join_atomically.hpp"

namespace atomicheck::detail::scatter {

using keyed::Index;

// Integers wrap round, as Kokkos's atomics do.
template <class T>
using Unsigned = typename std::conditional_t<std::is_integral_v<T>, std::make_unsigned<T>,
                                             std::common_type<T>>::type;

// As the type that vendors have an instruction for.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T fetch_add(T* bin, T value) {
  using Native = std::conditional_t<std::is_integral_v<T>, keyed::Word<T>, T>;
#ifdef __CUDA_ARCH__
  __builtin_assume(__isGlobal(bin));  // which a pointer from another lane does not show
  return static_cast<T>(atomicAdd(reinterpret_cast<Native*>(bin), static_cast<Native>(value)));
#else
  return static_cast<T>(
      Kokkos::atomic_fetch_add(reinterpret_cast<Native*>(bin), static_cast<Native>(value)));
#endif
}

template <class T>
struct PlainSum {
  using Scalar = Unsigned<T>;
  using Total = Scalar;
  static constexpr bool is_exact = false;

  Total* bins = nullptr;  // the cells themselves, unless they are interleaved

  KOKKOS_FORCEINLINE_FUNCTION static Total total_of(Scalar value) { return value; }
  KOKKOS_FORCEINLINE_FUNCTION static void add_to_own(Total& bin, Total total, Index /*slot*/) {
    bin += total;
  }
  // Volatile, or g++ would vectorise the application's arithmetic to feed it, which is slower.
  KOKKOS_FORCEINLINE_FUNCTION static void add_in_kernel(Total& bin, Total total, Index /*slot*/) {
    volatile Total& own = bin;
    own = own + total;
  }
  KOKKOS_FORCEINLINE_FUNCTION void add_to_shared(Total total, Index slot) const {
    fetch_add(bins + slot, total);
  }
  // To g++ an atomic may change any memory, so even one that never runs would make the
  // application's loop load all its Views again.
  __attribute__((always_inline)) void add_to_shared_on_host(Total total, Index slot) const {
#if defined(__x86_64__) && !defined(ATOMICHECK_RACE_CHECK)
    using Word = keyed::Word<Total>;
    Word seen = keyed::copy_bits<Word>(keyed::peek(bins + slot));
    for (Word expected = ~seen; seen != expected;) {
      expected = seen;
      const auto wanted = keyed::copy_bits<Word>(Total(keyed::copy_bits<Total>(seen) + total));
      asm volatile("lock cmpxchg {%2, %1|%1, %2}" : "+a"(seen), "+m"(bins[slot]) : "r"(wanted));
    }
#else
    add_to_shared(total, slot);
#endif
  }
  KOKKOS_FORCEINLINE_FUNCTION static void add_to_cell(Scalar& cell, Total total) { cell += total; }
};

}  // namespace atomicheck::detail::scatter
