// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#include "atomicheck/subject/desul_tags.hpp"

namespace atomicheck::detail {

// The subject of the litmus tests: Kokkos's fences and relaxed accesses, and desul's ordered ones.
// Within a team those have core scope, and across teams device scope.
struct Synchronisation {
  using Word = std::uint32_t;
  static constexpr const char* name = "litmus";

  bool within_team = false;

  KOKKOS_FORCEINLINE_FUNCTION static void store_fence() { Kokkos::store_fence(); }
  KOKKOS_FORCEINLINE_FUNCTION static void load_fence() { Kokkos::load_fence(); }
  KOKKOS_FORCEINLINE_FUNCTION static void memory_fence() { Kokkos::memory_fence(); }

  KOKKOS_FORCEINLINE_FUNCTION static void increment(Word* cell) { Kokkos::atomic_inc(cell); }

  template <Order order>
  KOKKOS_FORCEINLINE_FUNCTION Word load(Word* cell) const {
    if constexpr (order != Order::relaxed && compiles<Word>(Op::load, order)) {
      return within_team ? desul::atomic_load(cell, DesulOrder<order>(), Core())
                         : desul::atomic_load(cell, DesulOrder<order>(), Device());
    } else {
      return Kokkos::atomic_load(cell);
    }
  }

  template <Order order>
  KOKKOS_FORCEINLINE_FUNCTION void store(Word* cell, Word value) const {
    if constexpr (order != Order::relaxed && compiles<Word>(Op::store, order)) {
      within_team ? desul::atomic_store(cell, value, DesulOrder<order>(), Core())
                  : desul::atomic_store(cell, value, DesulOrder<order>(), Device());
    } else {
      Kokkos::atomic_store(cell, value);
    }
  }

  template <Order order>
  KOKKOS_FORCEINLINE_FUNCTION Word exchange(Word* cell, Word value) const {
    if (order == Order::relaxed) return Kokkos::atomic_exchange(cell, value);
    return within_team ? desul::atomic_exchange(cell, value, DesulOrder<order>(), Core())
                       : desul::atomic_exchange(cell, value, DesulOrder<order>(), Device());
  }

 private:
  using Core = desul::MemoryScopeCore;
  using Device = desul::MemoryScopeDevice;
};

}  // namespace atomicheck::detail
