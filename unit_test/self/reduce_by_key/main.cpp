// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <gtest/gtest.h>

#include <Kokkos_Core.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  testing::FLAGS_gtest_death_test_style = "threadsafe";  // a forked process cannot use the GPU
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
