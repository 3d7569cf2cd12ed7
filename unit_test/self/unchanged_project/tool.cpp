// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// A Kokkos tool, which takes the place of all callbacks when Kokkos loads it.

#include <cstdint>
#include <cstdio>

extern "C" void kokkosp_begin_parallel_for(const char* label, std::uint32_t, std::uint64_t*) {
  std::printf("the tool saw %s\n", label);
}
