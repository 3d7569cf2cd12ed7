// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>

#include <cstdint>

#include "atomicheck/backend/backend.hpp"
#include "atomicheck/backend/trusted.hpp"
#include "atomicheck/engine/kernel/atomic_operations_test.hpp"
#include "atomicheck/engine/kernel/negative_control.hpp"

namespace atomicheck::detail {

// Holds a host thread at a step's barrier. Counts in the tally the threads that gave up waiting.
inline ATOMICHECK_OUT_OF_LINE void wait_at_barrier(const LaunchArguments& arguments,
                                                   const ScriptCall& step, std::uint32_t index,
                                                   Tally& tally) {
  std::uint32_t* barrier = arguments.barriers + std::size_t{step.barrier} * words_per_barrier;
  const int spins = tally.count == 0 ? trusted::host_spin_limit : 0;
  if (!trusted::meet(barrier, step.participants, spins)) tally.count = 1;
  trusted::stagger(arguments.nonce + index);
}

// By plain stores, since the sides need not share atomics where the flags are.
KOKKOS_INLINE_FUNCTION void wait_for_other_side(const LaunchArguments& arguments, int thread) {
  int spins = trusted::device_spin_limit;
  KOKKOS_IF_ON_HOST((spins = trusted::host_spin_limit;))
  const int side = thread < arguments.threads / 2 ? 0 : 1;
  const auto sign = static_cast<std::uint32_t>(arguments.nonce);
  trusted::store(arguments.barriers + side * words_per_barrier, sign);
  while (spins-- > 0 &&
         trusted::load(arguments.barriers + (1 - side) * words_per_barrier) != sign) {
  }
}

KOKKOS_INLINE_FUNCTION void pause_before_step(const LaunchArguments& arguments) {
  KOKKOS_IF_ON_HOST((trusted::spin(arguments.pause.host_turns);))
  // A device's compiler drops an empty loop.
  for (int load = 0; load < arguments.pause.device_loads; ++load) trusted::load(arguments.barriers);
}

// A bit for this thread's multiprocessor, or two for two blocks that were seen to run at once.
KOKKOS_FORCEINLINE_FUNCTION std::uint64_t multiprocessors_seen(const LaunchArguments& arguments) {
  const bool met = !arguments.has_two_sides && !arguments.teams.use_scratch() &&
                   DeviceBackend::meet_another_work_group(
                       arguments.barriers + 1, static_cast<std::uint32_t>(arguments.nonce));
  return met ? 0b11 : DeviceBackend::multiprocessor_bit();
}

// Performs one thread's steps of a script. For a balance, sums digests of old less new values.
template <class S, class T>
struct AtomicRaceTest {
  using Arguments = LaunchArguments;

  KOKKOS_FUNCTION static void run(const LaunchArguments& arguments, int thread, Tally& tally) {
    const Lockstep lockstep(arguments.lockstep);
    if (arguments.has_two_sides && arguments.steps[0].participants == 0) {
      wait_for_other_side(arguments, thread);
    }
    Tally own;
    KOKKOS_IF_ON_DEVICE((own.multiprocessors = multiprocessors_seen(arguments);))
    std::uint32_t index =
        static_cast<std::uint32_t>(thread * arguments.steps_per_thread) % arguments.table_size;
    for (int left = arguments.steps_per_thread; left > 0; --left, ++index) {
      if (index == arguments.table_size) index = 0;
      if (arguments.has_two_sides) pause_before_step(arguments);
      const ScriptCall step = arguments.steps[index];
      KOKKOS_IF_ON_HOST((if (step.participants != 0) wait_at_barrier(arguments, step, index, own);))
      lockstep.in_turns(step.call.number(), [&] {
        if (!step.idle) make_call(arguments, step, index, own);
      });
    }
    tally += own;
  }

  KOKKOS_FORCEINLINE_FUNCTION static void make_call(const LaunchArguments& arguments,
                                                    const ScriptCall& step, std::uint32_t index,
                                                    Tally& tally) {
    const T& operand = static_cast<const T*>(arguments.operands)[index];
    const T& expected = static_cast<const T*>(arguments.expected)[index];
    T* cell = reinterpret_cast<T*>(arguments.cells + step.cell);
    const T returned =
        arguments.control == NegativeControl::none || step.spared
            ? call_subject<S>(arguments.subject, step.call, cell, operand, expected)
            : call_negative_control(arguments.control, step.call, cell, operand, expected);
    if (arguments.returned != nullptr) static_cast<T*>(arguments.returned)[index] = returned;
    if (arguments.balanced_bits == nullptr) return;

    const bool returned_new = step.call.form == Form::op_fetch;
    const Op op = returned_new ? inverse(step.call.op) : step.call.op;
    const T other = next_value(op, returned, operand, expected);
    const std::uint64_t difference =
        digest(&returned, value_size<T>, *arguments.balanced_bits, step.cell) -
        digest(&other, value_size<T>, *arguments.balanced_bits, step.cell);
    tally.digests += returned_new ? 0 - difference : difference;
  }
};

}  // namespace atomicheck::detail
