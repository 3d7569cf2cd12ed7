// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// desul's weak compare-exchange, and the names that Kokkos 4.5 deprecated.

#include "atomicheck/checks/call_sites/kernel/calls.hpp"

#if KOKKOS_VERSION < 40500 || (KOKKOS_VERSION < 50000 && defined(KOKKOS_ENABLE_DEPRECATED_CODE_4))
#define ATOMICHECK_OLDER_NAMES 1
#else
#define ATOMICHECK_OLDER_NAMES 0
#endif

namespace atomicheck::detail::call_sites {

inline constexpr bool has_older_names = ATOMICHECK_OLDER_NAMES != 0;

template <class T>
KOKKOS_FORCEINLINE_FUNCTION bool compare_exchange_weak(T* cell, T& expected, T desired) {
  const desul::MemoryOrderRelaxed order;
  return desul::atomic_compare_exchange_weak(cell, expected, desired, order, order,
                                             desul::MemoryScopeDevice());
}

template <class T>
struct WeakCompareExchange {
  KOKKOS_FORCEINLINE_FUNCTION static void run(const Arguments& arguments, int thread) {
    Slot<T>& slot = static_cast<Slot<T>*>(arguments.data)[thread];
    slot.returned = compare_exchange_weak(&slot.cell, slot.expected, slot.operand);
  }

  static void add(const Registration& to) {
    add_reporting_compare_exchange(to, model_of<T>(), true);
  }
};

// The loop relies on a failure to update `seen`. It is bounded, so that one which does not loses an
// update rather than hangs.
template <class T>
struct WeakLoop {
  KOKKOS_FORCEINLINE_FUNCTION static void run(const Arguments& arguments, int thread) {
    auto* slots = static_cast<Slot<T>*>(arguments.data);
    T* cell = &slots[static_cast<int>(Use::old_value)].cell;
    T seen = 0;
    int failures = 0;
    while (failures < 1 << 14 && !compare_exchange_weak(cell, seen, T(seen + 1))) ++failures;
    slots[use_count + thread].returned = seen;
    slots[use_count + thread].expected = T(failures > 1 ? 1 : 0);
  }

  static void add(const Registration& to) { add_weak_loop(to, model_of<T>()); }
};

#ifdef KOKKOS_IMPL_DISABLE_DEPRECATED_WARNINGS_PUSH
KOKKOS_IMPL_DISABLE_DEPRECATED_WARNINGS_PUSH()
#endif

template <Op op, class T>
struct OlderName {
  static constexpr const char* skip_reason =
      has_older_names ? "" : "only Kokkos 4 with its deprecated code has this name";

#if ATOMICHECK_OLDER_NAMES
  KOKKOS_FORCEINLINE_FUNCTION static void run(const Arguments& arguments, int thread) {
    const int index = op == Op::compare_exchange ? thread : thread * use_count;
    Slot<T>& slot = static_cast<Slot<T>*>(arguments.data)[index];
    if constexpr (op == Op::inc) Kokkos::atomic_increment(&slot.cell);
    if constexpr (op == Op::dec) Kokkos::atomic_decrement(&slot.cell);
    if constexpr (op == Op::store) Kokkos::atomic_assign(&slot.cell, slot.operand);
    if constexpr (op == Op::compare_exchange) {
      slot.returned =
          Kokkos::atomic_compare_exchange_strong(&slot.cell, slot.expected, slot.operand);
    }
  }
#else
  KOKKOS_FORCEINLINE_FUNCTION static void run(const Arguments& /*arguments*/, int /*thread*/) {}
#endif

  static void add(const Registration& to) {
    const TypeModel* type = &model_of<T>();
    if constexpr (op == Op::compare_exchange) {
      add_reporting_compare_exchange(to, *type, false, skip_reason);
    } else {
      const char* name = op == Op::inc ? "increment" : op == Op::dec ? "decrement" : "assign";
      add_single_calls(
          to, {op, use_set<Use::none>, type, type, "older_name", nullptr, 0, name, skip_reason});
    }
  }
};

#ifdef KOKKOS_IMPL_DISABLE_DEPRECATED_WARNINGS_POP
KOKKOS_IMPL_DISABLE_DEPRECATED_WARNINGS_POP()
#endif

template <class T>
using OlderNameSites =
    typename Each<OlderName, T>::template Of<Op::inc, Op::dec, Op::store, Op::compare_exchange>;

}  // namespace atomicheck::detail::call_sites

#undef ATOMICHECK_OLDER_NAMES
