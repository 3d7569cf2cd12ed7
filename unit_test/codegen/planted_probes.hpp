// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>

#include "atomicheck/isa/probe.hpp"

namespace atomicheck::detail::codegen {

// Named as desul's tables are, which is how a lock is recognised.
__device__ int PLANTED_SPACE_ATOMIC_LOCKS[32];

template <int subject, class T>
__device__ __forceinline__ T planted_call(T* cell, T operand) {
  if constexpr (subject == not_atomic) {
    return *cell *= operand;
  } else if constexpr (subject == min_is_unsigned) {
    return T(atomicMin(reinterpret_cast<unsigned long long*>(cell),
                       static_cast<unsigned long long>(operand)));
  } else if constexpr (subject == max_is_min) {
    return atomicMin(cell, operand);
  } else if constexpr (subject == add_is_integer || subject == add_is_narrow) {
    return T(atomicAdd(reinterpret_cast<int*>(cell), int(operand)));
  } else if constexpr (subject == scope_narrowed) {
    return desul::atomic_fetch_add(cell, operand, desul::MemoryOrderAcquire(),
                                   desul::MemoryScopeCore());
  } else if constexpr (subject == order_dropped) {
    return Kokkos::atomic_fetch_add(cell, operand);
  } else if constexpr (subject == fence_on_wrong_side) {
    const T old = Kokkos::atomic_exchange(cell, operand);
    Kokkos::store_fence();
    return old;
  } else if constexpr (subject == lock_without_fences) {
    while (atomicExch(&PLANTED_SPACE_ATOMIC_LOCKS[threadIdx.x], 1) != 0) {
    }
    const T sum = *cell += operand;
    atomicExch(&PLANTED_SPACE_ATOMIC_LOCKS[threadIdx.x], 0);
    return sum;
  } else {
    T old = 0;
    for (T seen = 0; (seen = atomicCAS(cell, old, old + operand)) != old;) old = seen;
    return old;
  }
}

}  // namespace atomicheck::detail::codegen
