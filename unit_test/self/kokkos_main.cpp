// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// For the programs that start Kokkos themselves. Each compiles it with its own flags.

#include <gtest/gtest.h>

#include <Kokkos_Core.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  testing::FLAGS_gtest_death_test_style = "threadsafe";  // a fork has no GPU and no threads
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
