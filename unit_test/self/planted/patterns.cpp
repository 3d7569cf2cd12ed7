// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The idioms on a Kokkos whose atomics are plain and whose ScatterView does not duplicate. The
// faults are planted inside Kokkos's headers, so this file must not share a program with the real
// ones.

#include <Kokkos_Macros.hpp>
#include <desul/atomics.hpp>

#define MemoryScopeDevice MemoryScopeCaller
#include <Kokkos_Core.hpp>
#include <Kokkos_ScatterView.hpp>
#undef MemoryScopeDevice

#define ScatterDuplicated ScatterNonDuplicated
#include "atomicheck/checks/patterns/add_patterns.hpp"
#undef ScatterDuplicated

#include "unit_test/gtest_adapter.hpp"

int main(int argc, char** argv) {
  using namespace atomicheck::detail;
  const auto make_catalog = [] {
    Catalog catalog;
    patterns::add_patterns<DefaultExecution>(catalog, "not_atomic");
    return catalog;
  };
  return run_program(argc, argv,
                     {Suite::planted, make_catalog, kokkos_runtime, run_as_google_tests});
}
