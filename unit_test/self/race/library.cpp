// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// A library that is built without the checker.

#include <Kokkos_Core.hpp>

void launch_in_a_library() {
  Kokkos::parallel_for("in the library", 10, [](int) {});
}
