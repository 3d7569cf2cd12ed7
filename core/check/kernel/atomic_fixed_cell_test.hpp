#pragma once

#include <Kokkos_Core.hpp>

#include "../launch.hpp"
#include "atomic_race_test.hpp"

namespace atomicheck::detail {

template <class T>
inline T fixed_host_cell;

#if defined(__CUDACC__) || defined(__HIPCC__)
template <class T>
__device__ T fixed_device_cell;
#endif

// A global where the backend has them. Elsewhere the script's own cell: the same for all threads.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T* fixed_cell([[maybe_unused]] T* own) {
  KOKKOS_IF_ON_HOST((return &fixed_host_cell<T>;))
#if defined(__CUDACC__) || defined(__HIPCC__)
  KOKKOS_IF_ON_DEVICE((return &fixed_device_cell<T>;))
#else
  KOKKOS_IF_ON_DEVICE((return own;))
#endif
}

// Inlines the subject, with an address and an operand that the compiler knows to be the same for
// all threads. Compilers then merge a warp's calls into one, and have got that wrong.
template <class Subject, class T>
struct AtomicFixedCellTest {
  enum class Phase { arm, race, collect };

  Performance performance;
  Phase phase;

  KOKKOS_FUNCTION void operator()(int thread, [[maybe_unused]] Tally& tally) const {
    T* own = reinterpret_cast<T*>(performance.cells);
    T* cell = fixed_cell(own);
    if (phase == Phase::arm) *cell = *own;
    if (phase == Phase::collect) *own = *cell;
    if (phase != Phase::race) return;

    const Call call = performance.steps[0].call;
    const T operand = *static_cast<const T*>(performance.operands);
    const T expected = *static_cast<const T*>(performance.expected);
    const int first = thread * performance.steps_per_thread;
    KOKKOS_IF_ON_HOST((pass_gate(performance, performance.steps[first], first, tally);))
    for (int index = first; index < first + performance.steps_per_thread; ++index) {
      static_cast<T*>(performance.returned)[index] =
          Subject::apply(call, performance.setting, cell, operand, expected);
    }
  }
};

template <class Execution, class Subject, class T>
Tally race_on_fixed_cell(const Performance& performance) {
  using Test = AtomicFixedCellTest<Subject, T>;
  const char* label = "atomicheck::fixed_cell";
  launch<Execution>(label, 1, Test{performance, Test::Phase::arm});
  const Tally tally =
      launch<Execution>(label, performance.threads, Test{performance, Test::Phase::race});
  launch<Execution>(label, 1, Test{performance, Test::Phase::collect});
  return tally;
}

}  // namespace atomicheck::detail
