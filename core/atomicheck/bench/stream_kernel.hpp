// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// One atomic add per element of a buffer, with 64-bit indices throughout.

#include <Kokkos_Core.hpp>
#include <algorithm>

#include "atomicheck/bench/arrays.hpp"
#include "atomicheck/bench/operations.hpp"
#include "atomicheck/bench/row.hpp"

namespace atomicheck::detail::bench {

template <class T, class Scope = desul::MemoryScopeDevice>
struct StreamingAdd {
  T* buffer;
  std::int64_t count;

  template <class Member>
  KOKKOS_FUNCTION void operator()(const Member& team) const {
    const std::int64_t stride = std::int64_t{team.league_size()} * team.team_size();
    for (std::int64_t i = std::int64_t{team.league_rank()} * team.team_size() + team.team_rank();
         i < count; i += stride)
      add(i);
  }
  KOKKOS_FUNCTION void operator()(std::int64_t i) const { add(i); }

  KOKKOS_FUNCTION void add(std::int64_t i) const {
    if constexpr (std::is_same_v<Scope, desul::MemoryScopeDevice>) {
      Kokkos::atomic_add(buffer + i, number<T>(1));
    } else {
      desul::atomic_add(buffer + i, number<T>(1), desul::MemoryOrderRelaxed(), Scope());
    }
  }
};

// Sets a pattern, or counts the elements that are not one above it.
template <class T>
struct StreamPattern {
  T* buffer;
  bool sets;

  KOKKOS_FUNCTION void operator()(std::int64_t i, std::int64_t& wrong) const {
    const int first = static_cast<int>(i % 61);
    if (sets) {
      buffer[i] = number<T>(first);
    } else if (buffer[i] != number<T>(first + 1)) {
      ++wrong;
    }
  }
};

// A device's teams and a host's chunks have `block_size` elements.
template <class Execution, class T, class Scope = desul::MemoryScopeDevice>
Work streaming_add(T* buffer, std::int64_t count, int block_size) {
  const auto visit = [=](bool sets) {
    std::int64_t wrong = 0;
    Kokkos::parallel_reduce("pattern", Range<Execution>(0, count), StreamPattern<T>{buffer, sets},
                            wrong);
    return wrong == 0;
  };
  const auto launch = [=] {
    const StreamingAdd<T, Scope> add{buffer, count};
    if constexpr (runs_on_host<Execution>) {
      Kokkos::parallel_for("stream", Range<Execution>(0, count, Kokkos::ChunkSize(block_size)),
                           add);
    } else {
      constexpr int waves = 8;
      const std::int64_t teams =
          std::min<std::int64_t>(count, waves * Execution().concurrency()) / block_size + 1;
      Kokkos::parallel_for("stream",
                           Kokkos::TeamPolicy<Execution>(static_cast<int>(teams), block_size), add);
    }
    Kokkos::fence();
  };
  return {[visit] { visit(true); }, launch, [visit] { return visit(false); }};
}

}  // namespace atomicheck::detail::bench
