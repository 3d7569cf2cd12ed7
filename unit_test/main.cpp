// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/suite/catalog.hpp"
#include "unit_test/codegen/own_checks.hpp"
#include "unit_test/gtest_adapter.hpp"
#include "unit_test/gtest_report.hpp"

int main(int argc, char** argv) {
  using namespace atomicheck::detail;
  const auto make_whole_catalog = [] {
    Catalog catalog = make_catalog();
#ifdef ATOMICHECK_OWN_INSTRUCTIONS
    codegen::add_own_checks(catalog);
#endif
    return catalog;
  };
  return run_program(argc, argv,
                     {suite_with_types(ATOMICHECK_TYPES), make_whole_catalog, kokkos_runtime,
                      run_as_google_tests, rank_from_environment, supersede_google_test_report});
}
