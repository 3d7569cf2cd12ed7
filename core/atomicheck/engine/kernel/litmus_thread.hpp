// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#include "atomicheck/backend/trusted.hpp"
#include "atomicheck/engine/litmus/litmus.hpp"
#include "atomicheck/model/ordering.hpp"

namespace atomicheck::detail {

// Spells the accesses of litmus/tests.hpp in one variant. Beside fences they are the harness's own
// relaxed ones: Kokkos 4 loads and stores by compare-exchange, which would hide a missing fence.
template <class Fences, Variant variant>
struct LitmusThread {
  using Word = std::uint32_t;

  Fences subject;
  Word* x;
  Word* y;
  std::uint8_t* seen;
  std::uint32_t instances;

  KOKKOS_FORCEINLINE_FUNCTION void write(int location, Word value) const {
    trusted::store_data(at(location), value);
  }
  KOKKOS_FORCEINLINE_FUNCTION Word read(int location) const {
    return trusted::load_data(at(location));
  }

  KOKKOS_FORCEINLINE_FUNCTION void release(int location, Word value) const {
    if (variant == Variant::fences || variant == Variant::control_without_acquire)
      subject.store_fence();
    fence();
    store(location, value);
  }
  KOKKOS_FORCEINLINE_FUNCTION Word acquire(int location) const { return acquired(load(location)); }
  KOKKOS_FORCEINLINE_FUNCTION Word acquire_exchange(int location, Word value) const {
    return acquired(subject.template exchange<load_order>(at(location), value));
  }
  KOKKOS_FORCEINLINE_FUNCTION void increment(int location) const {
    subject.increment(at(location));
  }

  KOKKOS_FORCEINLINE_FUNCTION void store(int location, Word value) const {
    if constexpr (by_accesses) {
      subject.template store<store_order>(at(location), value);
    } else {
      trusted::store(at(location), value);
    }
  }
  KOKKOS_FORCEINLINE_FUNCTION Word load(int location) const {
    if constexpr (by_accesses) {
      return subject.template load<load_order>(at(location));
    } else {
      return trusted::load(at(location));
    }
  }
  KOKKOS_FORCEINLINE_FUNCTION void fence() const {
    if (variant == Variant::memory_fence) subject.memory_fence();
  }

  // Fills registers from `first` on.
  template <class... Words>
  KOKKOS_FORCEINLINE_FUNCTION void report(int first, Words... values) const {
    ((seen[first++ * instances] = capped(values)), ...);
  }

 private:
  static constexpr bool by_accesses = variant == Variant::relaxed ||
                                      variant == Variant::acquire_release ||
                                      variant == Variant::seq_cst;
  static constexpr Order load_order = variant == Variant::seq_cst           ? Order::seq_cst
                                      : variant == Variant::acquire_release ? Order::acquire
                                                                            : Order::relaxed;
  static constexpr Order store_order = load_order == Order::acquire ? Order::release : load_order;

  KOKKOS_FORCEINLINE_FUNCTION Word* at(int location) const { return location == 0 ? x : y; }

  KOKKOS_FORCEINLINE_FUNCTION Word acquired(Word value) const {
    if (variant == Variant::fences || variant == Variant::control_without_release)
      subject.load_fence();
    fence();
    return value;
  }
};

}  // namespace atomicheck::detail
