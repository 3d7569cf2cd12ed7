// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <numeric>
#include <vector>

#include "atomicheck/backend/execution_spaces.hpp"
#include "atomicheck/backend/trusted.hpp"

namespace atomicheck::detail {

template <class Tag, class Functor, class... Arguments>
KOKKOS_FORCEINLINE_FUNCTION void call_with_tag(const Functor& functor,
                                               const Arguments&... arguments) {
  if constexpr (std::is_void_v<Tag>) {
    functor(arguments...);
  } else {
    functor(Tag(), arguments...);
  }
}

// Starts the threads of one launch in pairs, and measures whether they met: each pair counts in one
// cell without an atomic.
template <class Execution>
class ThreadPairs {
 public:
  explicit ThreadPairs(int round) : words_("atomicheck::pairs", controls + cells), round_(round) {}

  // Host threads draw their places, since no launch puts neighbours on different threads.
  KOKKOS_FUNCTION std::uint32_t draw() const { return Kokkos::atomic_fetch_add(&words_(drawn), 1); }

  // Nobody promises that a partner is running, so after some misses no thread waits any more.
  KOKKOS_FUNCTION void await_partner(std::uint32_t place) const {
    if (trusted::load(&words_(misses)) >= most_misses) return;
    int look = 0;
    while (trusted::load(&words_(drawn)) <= (place | 1U) && look < spin_limit) ++look;
    if (look == spin_limit) Kokkos::atomic_add(&words_(misses), 1);
    trusted::stagger((std::uint64_t{round_} << 32) + place);
  }

  KOKKOS_FUNCTION void count(std::uint64_t place) const {
    std::uint32_t* cell = &words_(controls + place / 2 % cells);
    trusted::store(cell, trusted::load(cell) + 1);
  }

  // For launches whose number of threads is not known.
  KOKKOS_FUNCTION void enrol() const { Kokkos::atomic_add(&words_(enrolled), 1); }

  std::uint64_t lost(std::uint64_t known_counts) const {
    const auto host = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), words_);
    return known_counts + host(enrolled) -
           std::accumulate(&host(controls), &host(controls) + cells, std::uint64_t{0});
  }

 private:
  // Each in a cache line of its own.
  static constexpr int drawn = 0;
  static constexpr int misses = 32;
  static constexpr int enrolled = 64;
  static constexpr int controls = 96;
  static constexpr int cells = 1024;
  static constexpr std::uint32_t most_misses = 8;
  static constexpr int spin_limit = trusted::host_spin_limit;

  Kokkos::View<std::uint32_t*, typename Execution::memory_space> words_;
  std::uint32_t round_;
};

}  // namespace atomicheck::detail
