// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <Kokkos_Core.hpp>

void tally(int* cell);

int solve() {
  const Kokkos::ScopeGuard kokkos;
  const Kokkos::View<int*> counts(Kokkos::view_alloc("counts", Kokkos::WithoutInitializing), 4);
  counts(2) = 0;
  Kokkos::parallel_for(
      "count", 10, KOKKOS_LAMBDA(int) { tally(&counts(2)); });
  Kokkos::fence();
  return counts(2);
}
