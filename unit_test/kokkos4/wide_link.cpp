// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <Kokkos_Core.hpp>

int main() {
  __int128_t cell = -1;
  Kokkos::atomic_add(&cell, __int128_t{1});
  return cell == 0 ? 0 : 1;
}
