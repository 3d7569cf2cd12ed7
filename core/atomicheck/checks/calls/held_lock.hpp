// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// A type whose operator+ takes milliseconds, as if its thread were descheduled while it held the
// cell's lock. All others must wait for it, however long that takes.

#include <Kokkos_Core.hpp>
#include <cstdint>

#include "atomicheck/backend/trusted.hpp"
#include "atomicheck/engine/evidence.hpp"
#include "atomicheck/engine/space/spaces.hpp"

namespace atomicheck::detail {

struct SlowCounter {
  std::uint32_t* callers = nullptr;  // how many have begun their add
  std::int64_t count = 0;
  std::int64_t waiters = 0;  // how many others had, by the end of the first add
  std::int64_t unused = 0;   // makes the type too wide for any instruction

  KOKKOS_FUNCTION friend SlowCounter operator+(SlowCounter cell, const SlowCounter& operand) {
    int loads = 1 << 14;
    KOKKOS_IF_ON_HOST((loads = 1 << 23;))
    for (; cell.count == 0 && loads > 0; --loads) cell.waiters = trusted::load(operand.callers) - 1;
    cell.count += operand.count;
    return cell;
  }
};

struct KokkosAdd {
  static constexpr const char* name = "kokkos";
  KOKKOS_FUNCTION static void add(SlowCounter* cell, const SlowCounter& operand) {
    Kokkos::atomic_add(cell, operand);
  }
};

template <class Adder>
struct AddSlowly {
  SlowCounter* cell;
  std::uint32_t* callers;

  KOKKOS_FUNCTION void operator()(int /*index*/) const {
    trusted::fetch_add(callers, 1);
    Adder::add(cell, {callers, 1});
  }
};

template <class Execution, class Adder>
RoundOutcome hold_lock(int threads) {
  const Kokkos::View<SlowCounter, Execution> cell("atomicheck::cell");
  const Kokkos::View<std::uint32_t, Execution> callers("atomicheck::callers");
  Kokkos::parallel_for("atomicheck::held_lock",
                       Kokkos::RangePolicy<Execution>(0, threads, Kokkos::ChunkSize(1)),
                       AddSlowly<Adder>{cell.data(), callers.data()});
  SlowCounter left;
  Kokkos::deep_copy(left, cell);
  // A device's waiters must include other blocks than the holder's.
  const int least_waiters = runs_on_host<Execution> ? 1 : largest_block;
  if (left.count == threads) return {std::nullopt, left.waiters >= least_waiters ? 1U : 0U};
  return {failure("race", std::to_string(threads) +
                              " threads each added 1 with Kokkos::atomic_add, the first of them "
                              "slowly\nleft " +
                              std::to_string(left.count) + ": one did not wait for the lock")};
}

template <class Execution, class Adder = KokkosAdd>
void add_held_lock_check(Catalog& catalog) {
  Space& space = space_of<Execution>();
  const auto run = [&space](const Effort& effort, Random& /*random*/) {
    const int threads =
        space.is_device() ? largest_block + 2 * space.warp_size() : space.usable_threads();
    if (threads < 2) return Result(Outcome::inconclusive, "the space runs only one thread");
    const Rounds rounds = run_until_evidence(
        space, scaled(effort, Workload::device_kernel),
        [&](const Round& /*round*/) { return hold_lock<Execution, Adder>(threads); });
    Result result = rounds.result("others were seen to wait for the lock");
    result.evidence = {{"launches", rounds.count}, {"waits", rounds.total.evidence}};
    return result;
  };
  catalog.push_back({{space.name(), "contention", Adder::name, "add", "slow_struct", "held_lock",
                      Topic::of(fetch_add_call)},
                     run,
                     true,
                     space.why_no_race()});
}

}  // namespace atomicheck::detail
