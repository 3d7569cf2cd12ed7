// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Planted faults of fences, orders and scopes.

#include <array>

#include "atomicheck/engine/kernel/atomic_litmus_test.hpp"
#include "atomicheck/subject/synchronisation.hpp"
#include "unit_test/self/planted/fault.hpp"
#include "unit_test/self/planted/planted_faults.hpp"

namespace atomicheck::detail::planted {
namespace {

enum OrderingFault : std::uint8_t {
  none,
  memory_fence_dropped,
  memory_fence_scope_narrowed,
  store_fence_dropped,
  store_fence_scope_narrowed,
  load_fence_dropped,
  seq_cst_weakened,
  seq_cst_fences_on_wrong_side,
  release_fence_on_wrong_side,
  release_order_dropped,
  acquire_exchange_order_dropped,
};

// Orders a device's team, or a host thread against its own signal handlers.
KOKKOS_FORCEINLINE_FUNCTION void narrow_fence() {
  KOKKOS_IF_ON_HOST((__atomic_signal_fence(__ATOMIC_SEQ_CST);))
  KOKKOS_IF_ON_DEVICE(
      (desul::atomic_thread_fence(desul::MemoryOrderSeqCst(), desul::MemoryScopeCore());))
}

struct FaultySynchronisation : Synchronisation {
  OrderingFault fault = none;

  KOKKOS_FORCEINLINE_FUNCTION void memory_fence() const {
    if (fault == memory_fence_scope_narrowed) return narrow_fence();
    if (fault != memory_fence_dropped) Synchronisation::memory_fence();
  }
  KOKKOS_FORCEINLINE_FUNCTION void store_fence() const {
    if (fault == store_fence_scope_narrowed) return narrow_fence();
    if (fault != store_fence_dropped) Synchronisation::store_fence();
  }
  KOKKOS_FORCEINLINE_FUNCTION void load_fence() const {
    if (fault != load_fence_dropped) Synchronisation::load_fence();
  }

  // The weakened accesses are the harness's own, since Kokkos 4 has no plain load or store.
  template <Order order>
  KOKKOS_FORCEINLINE_FUNCTION Word load(Word* cell) const {
    if (order != Order::seq_cst || !weakens_seq_cst()) return Synchronisation::load<order>(cell);
    const Word value = trusted::load(cell);
    fault == seq_cst_weakened ? Kokkos::load_fence() : Kokkos::memory_fence();
    return value;
  }

  template <Order order>
  KOKKOS_FORCEINLINE_FUNCTION void store(Word* cell, Word value) const {
    if (order == Order::seq_cst && weakens_seq_cst()) {
      fault == seq_cst_weakened ? Kokkos::store_fence() : Kokkos::memory_fence();
      trusted::store(cell, value);
    } else if (order == Order::release &&
               (fault == release_order_dropped || fault == release_fence_on_wrong_side)) {
      trusted::store(cell, value);
      if (fault == release_fence_on_wrong_side) Kokkos::store_fence();
    } else {
      Synchronisation::store<order>(cell, value);
    }
  }

  template <Order order>
  KOKKOS_FORCEINLINE_FUNCTION Word exchange(Word* cell, Word value) const {
    if (fault == acquire_exchange_order_dropped)
      return Synchronisation::exchange<Order::relaxed>(cell, value);
    return Synchronisation::exchange<order>(cell, value);
  }

  KOKKOS_FORCEINLINE_FUNCTION bool weakens_seq_cst() const {
    return fault == seq_cst_weakened || fault == seq_cst_fences_on_wrong_side;
  }
};

struct PlantedOrderingFault {
  const char* name;
  OrderingFault fault;
  const char* test;
  const char* variant;
  Where where;  // a host need not reorder anything but a store and a later load
};

// clang-format off
constexpr auto faults = std::to_array<PlantedOrderingFault>({
    {"none", none, "store_buffering", "memory_fence", Where::anywhere},
    {"memory_fence_dropped", memory_fence_dropped, "store_buffering", "memory_fence", Where::anywhere},
    {"memory_fence_scope_narrowed", memory_fence_scope_narrowed, "store_buffering", "memory_fence", Where::anywhere},
    {"seq_cst_weakened", seq_cst_weakened, "store_buffering", "seq_cst", Where::anywhere},
    {"seq_cst_fences_on_wrong_side", seq_cst_fences_on_wrong_side, "store_buffering", "seq_cst", Where::anywhere},
    {"store_fence_dropped", store_fence_dropped, "message_passing", "fences", on_gpu},
    {"store_fence_scope_narrowed", store_fence_scope_narrowed, "message_passing", "fences", on_gpu},
    {"load_fence_dropped", load_fence_dropped, "message_passing", "fences", on_gpu},
    {"release_fence_on_wrong_side", release_fence_on_wrong_side, "message_passing", "acquire_release", on_gpu},
    {"release_order_dropped", release_order_dropped, "spin_lock", "acquire_release", on_gpu},
    {"acquire_exchange_order_dropped", acquire_exchange_order_dropped, "spin_lock", "acquire_release", on_gpu},
});
// clang-format on

}  // namespace

void add_fence_faults(Catalog& catalog) {
  LitmusTarget target = make_litmus_target<DefaultExecution, FaultySynchronisation>();
  for (const PlantedOrderingFault& planted : faults) {
    if (planted.where == Where::nowhere) continue;
    if (planted.where == Where::device && !target.space->is_device()) continue;
    target.parameters = SubjectParameters::of(FaultySynchronisation{{}, planted.fault});
    Catalog checks;
    add_litmus_checks(checks, target);
    add_catcher(catalog, checks, planted.name, planted.test,
                std::string(planted.variant) + "/across_teams");
  }
}

}  // namespace atomicheck::detail::planted
