// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "atomicheck/checks/call_sites/kernel/calls.hpp"

namespace atomicheck::detail::call_sites {

template <class T, bool through_view = false>
struct ReadOnly {
  KOKKOS_FORCEINLINE_FUNCTION static void run(const Arguments& arguments, int /*thread*/) {
    T* cell = static_cast<T*>(arguments.data);
    T loaded;
    if constexpr (through_view) {
      loaded = AtomicElementView<T>(cell)();
    } else {
      loaded = Kokkos::atomic_load(cell);
    }
    __builtin_memcpy(arguments.other, &loaded, sizeof loaded);
  }

  static void add(const Registration& to) {
    add_read_only(to, through_view ? "view" : "kokkos", model_of<T>());
  }
};

}  // namespace atomicheck::detail::call_sites
