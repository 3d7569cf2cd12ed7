// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The program that atomicheck_add_checks builds for a downstream project, which need not have
// GoogleTest.

#include "atomicheck/runner/run_program.hpp"
#include "atomicheck/suite/catalog.hpp"

int main(int argc, char** argv) {
  using namespace atomicheck::detail;
  return run_program(argc, argv,
                     {suite_with_types(ATOMICHECK_TYPES), make_catalog, kokkos_runtime});
}
