// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The harness's own shared accesses. They go round Kokkos and desul, so that a fault there cannot
// corrupt the code that looks for it.

#include <Kokkos_Core.hpp>

#include <cstdint>

#include "atomicheck/backend/backend.hpp"
#include "atomicheck/model/random.hpp"

namespace atomicheck::detail::trusted {

template <class Word>
KOKKOS_FORCEINLINE_FUNCTION Word load(const Word* address) {
  KOKKOS_IF_ON_HOST((return __atomic_load_n(address, __ATOMIC_RELAXED);))
  KOKKOS_IF_ON_DEVICE((return *static_cast<const volatile Word*>(address);))
}

template <class Word>
KOKKOS_FORCEINLINE_FUNCTION void store(Word* address, Word value) {
  KOKKOS_IF_ON_HOST((__atomic_store_n(address, value, __ATOMIC_RELAXED);))
  KOKKOS_IF_ON_DEVICE((*static_cast<volatile Word*>(address) = value;))
}

// Plain data, which a device may serve from a stale cache. On a host relaxed accesses are the same
// instructions, and keep a racing program defined.
template <class Word>
KOKKOS_FORCEINLINE_FUNCTION Word load_data(const Word* address) {
  KOKKOS_IF_ON_HOST((return load(address);))
  KOKKOS_IF_ON_DEVICE((return *address;))
}

template <class Word>
KOKKOS_FORCEINLINE_FUNCTION void store_data(Word* address, Word value) {
  KOKKOS_IF_ON_HOST((store(address, value);))
  KOKKOS_IF_ON_DEVICE((*address = value;))
}

KOKKOS_FORCEINLINE_FUNCTION std::uint32_t fetch_add(std::uint32_t* address, std::uint32_t value) {
  return DeviceBackend::fetch_add(address, value);
}

inline constexpr int host_spin_limit = 1 << 19;  // outlasts the waking of a sleeping thread
inline constexpr int device_spin_limit = HostBackend::block_spin_limit;

// Counts this thread in, and waits for the rest for at most `spins` looks: nobody promises that
// they are running.
KOKKOS_INLINE_FUNCTION bool meet(std::uint32_t* barrier, std::uint32_t participants, int spins) {
  std::uint32_t arrived = fetch_add(barrier, 1) + 1;
  for (int look = 0; arrived < participants && look < spins; ++look) arrived = load(barrier);
  return arrived >= participants;
}

KOKKOS_INLINE_FUNCTION void spin(int turns) {
  for (volatile int turn = 0; turn < turns;) turn = turn + 1;
}

// The last to arrive at a barrier leaves first, by about one cache miss. A random wait evens that
// out.
KOKKOS_INLINE_FUNCTION void stagger(std::uint64_t nonce) {
  const std::uint64_t draw = scramble(nonce);
  spin(static_cast<int>(draw % 128 >> (draw >> 62)));
}

}  // namespace atomicheck::detail::trusted
