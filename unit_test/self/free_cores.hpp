// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <chrono>
#include <ctime>

#include "atomicheck/backend/runs_on_cpu.hpp"

namespace atomicheck::testing {

// Whether threads of the default space can meet now. A GPU's can. The host's can if two that spin
// get nearly twice the time that passes.
inline bool threads_can_meet() {
  using Space = Kokkos::DefaultExecutionSpace;
  using Host = Kokkos::DefaultHostExecutionSpace;
  if (!detail::runs_on_host<Space>) return !detail::runs_on_cpu<Space>();
  const std::clock_t start = std::clock();
  const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds(50);
  Kokkos::parallel_for(Kokkos::RangePolicy<Host>(0, 2, Kokkos::ChunkSize(1)), [end](int) {
    while (std::chrono::steady_clock::now() < end) {
    }
  });
  return Host().concurrency() > 1 && std::clock() - start > CLOCKS_PER_SEC * 9 / 100;
}

}  // namespace atomicheck::testing
