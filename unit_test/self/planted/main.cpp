// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// atomicheck-planted: the real checks and the real runner, on subjects that are wrong on purpose.

#include <cstdlib>
#include <utility>

#include "unit_test/gtest_adapter.hpp"
#include "unit_test/self/planted/planted_faults.hpp"

namespace atomicheck::detail::planted {
namespace {

// Makes one node of several a bad one: its checks have the same ids as theirs, and one is wrong.
void hide_among_controls(Catalog& catalog, const std::string& fault) {
  for (Check planted : catalog) {
    if (std::exchange(planted.spec.subject, "none") != fault) continue;
    for (Check& control : catalog) {
      if (control.spec == planted.spec) control = planted;
    }
  }
}

Catalog make_catalog() {
  Catalog catalog;
  [&]<int... Share>(std::integer_sequence<int, Share...>) { (add_types<Share>(catalog), ...); }
  (std::make_integer_sequence<int, ATOMICHECK_SHARES>{});
  add_fence_faults(catalog);
  add_ordered_call_faults(catalog);
  if (const char* fault = std::getenv("ATOMICHECK_PLANT")) hide_among_controls(catalog, fault);
  return catalog;
}

}  // namespace
}  // namespace atomicheck::detail::planted

int main(int argc, char** argv) {
  using namespace atomicheck::detail;
  return run_program(argc, argv,
                     {Suite::planted, planted::make_catalog, kokkos_runtime, run_as_google_tests});
}
