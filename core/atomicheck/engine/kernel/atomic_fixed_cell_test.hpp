// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>

#include "atomicheck/engine/kernel/atomic_race_test.hpp"

namespace atomicheck::detail {

struct FixedCellArguments {
  enum class Phase { arm, race, collect };

  LaunchArguments launch;
  Phase phase;
};

// Inlines the subject, with an address and an operand that the compiler knows to be the same for
// all threads. Compilers then merge a warp's calls into one, and have got that wrong.
template <class S, class T>
struct AtomicFixedCellTest {
  using Arguments = FixedCellArguments;

  KOKKOS_FUNCTION static void run(const Arguments& given, int thread,
                                  [[maybe_unused]] Tally& tally) {
    const LaunchArguments& arguments = given.launch;
    T* own = reinterpret_cast<T*>(arguments.cells);
    T* cell = DeviceBackend::global_cell(own);
    if (given.phase == Arguments::Phase::arm) *cell = *own;
    if (given.phase == Arguments::Phase::collect) *own = *cell;
    if (given.phase != Arguments::Phase::race) return;

    const S subject = arguments.subject.as<S>();
    const Call call = arguments.steps[0].call;
    const T operand = *static_cast<const T*>(arguments.operands);
    const T expected = *static_cast<const T*>(arguments.expected);
    const int first = thread * arguments.steps_per_thread;
    KOKKOS_IF_ON_HOST((wait_at_barrier(arguments, arguments.steps[first], first, tally);))
    for (int index = first; index < first + arguments.steps_per_thread; ++index) {
      static_cast<T*>(arguments.returned)[index] = subject.apply(call, cell, operand, expected);
    }
  }
};

template <class Execution, class S, class T>
Tally race_on_fixed_cell(const LaunchArguments& arguments) {
  using Phase = FixedCellArguments::Phase;
  const auto run = [&](Phase phase, int threads) {
    return launch_test<Execution, AtomicFixedCellTest<S, T>>("atomicheck::fixed_cell", threads,
                                                             {arguments, phase});
  };
  run(Phase::arm, 1);
  const Tally tally = run(Phase::race, arguments.threads);
  run(Phase::collect, 1);
  return tally;
}

}  // namespace atomicheck::detail
