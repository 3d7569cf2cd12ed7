// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdint>

#include "atomicheck/backend/trusted.hpp"
#include "atomicheck/engine/effort.hpp"

namespace atomicheck::detail {

struct LoadRepeatedly {
  const std::uint32_t* word;

  KOKKOS_FUNCTION void operator()(int /*index*/) const {
    for (int load = 0; load < 64; ++load) trusted::load(word);
  }
};

// How many times longer than on a slow processor a small fixed kernel takes, and at least 1.
template <class Execution>
double slowdown_of() {
  constexpr Seconds on_a_slow_processor{0.001};
  const Kokkos::View<std::uint32_t, typename Execution::memory_space> word("atomicheck::word");
  // The first launch also loads the kernel, and any may be interrupted.
  Seconds fastest = Seconds::max();
  for (int launch = 0; launch < 3; ++launch) {
    const auto start = Clock::now();
    Kokkos::parallel_for("atomicheck::slowdown", Kokkos::RangePolicy<Execution>(0, 4096),
                         LoadRepeatedly{word.data()});
    Kokkos::fence();
    fastest = std::min<Seconds>(fastest, Clock::now() - start);
  }
  return std::max(fastest / on_a_slow_processor, 1.0);
}

}  // namespace atomicheck::detail
