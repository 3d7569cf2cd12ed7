// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// What tells the timer that the machine has changed a time, and not Kokkos.

#include <Kokkos_Core.hpp>
#include <algorithm>

#include "atomicheck/backend/trusted.hpp"
#include "atomicheck/bench/row.hpp"
#include "atomicheck/engine/space/spaces.hpp"
#include "atomicheck/results/environment.hpp"

namespace atomicheck::detail::bench {
namespace {

using Host = HostExecution;

struct Barriers {
  static constexpr std::uint32_t rounds = 64;
  static constexpr int spins = 1 << 14;

  std::uint32_t* barrier;
  std::uint32_t threads;

  KOKKOS_FUNCTION void operator()(int /*thread*/) const {
    std::uint32_t round = 1;
    while (round <= rounds && trusted::meet(barrier, round * threads, spins)) ++round;
  }
};

// A hypervisor moves a host's threads between cores that share a cache and cores that do not, which
// changes contended rates by a factor for seconds at a time. The time of a barrier tells which.
double time_a_barrier() {
  constexpr int tries = 3;  // an interrupt spoils one
  const int threads = Host().concurrency();
  double seconds = HUGE_VAL;
  for (int i = 0; i < tries; ++i) {
    alignas(cache_line) std::uint32_t line[cache_line / sizeof(std::uint32_t)] = {};
    const Kokkos::Timer timer;
    Kokkos::parallel_for(Kokkos::RangePolicy<Host>(0, threads, Kokkos::ChunkSize(1)),
                         Barriers{line, static_cast<std::uint32_t>(threads)});
    Host().fence();
    seconds = std::min(seconds, timer.seconds());
  }
  return seconds / Barriers::rounds;
}

struct Nothing {
  KOKKOS_FUNCTION void operator()(int /*item*/) const {}
};

// It takes as long as other processes keep the device.
void launch_nothing() {
  Kokkos::parallel_for(Kokkos::RangePolicy<DefaultExecution>(0, 1), Nothing{});
  DefaultExecution().fence();
}

}  // namespace

void add_probes_of_disturbances(Rows& rows) {
  for (Row& row : rows) {
    const std::string space = row.name.axis("space");
    if (is_device_space(space)) row.empty_launch = launch_nothing;
    if (space != space_name<Host>()) continue;
    row.barrier_seconds = time_a_barrier;
    row.thread_ids = [] { return space_of<Host>().thread_ids(); };
  }
}

}  // namespace atomicheck::detail::bench
