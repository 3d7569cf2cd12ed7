// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "unit_test/codegen/own_checks.hpp"

#include "atomicheck/checks/codegen/host_checks.hpp"

namespace atomicheck::detail::codegen {

void add_own_checks(Catalog& catalog) {
  if (find_functions(own_assembly, "atomicheck_probeI").empty()) {
    Check& check = catalog.emplace_back();
    check.spec = {ATOMICHECK_HOST_SPACE, "codegen", "kokkos", "any", "any", "",
                  Topic::named("any")};
    check.skip_reason =
        "instructions are read only for x86-64, arm64 and ppc64le, from GCC or Clang";
    return;
  }
#if defined(__aarch64__)
  add_rule_checks(catalog, {own_assembly, Isa::arm64, ATOMICHECK_HOST_SPACE, "arm64"});
#elif defined(__powerpc64__)
  add_rule_checks(catalog, {own_assembly, Isa::ppc64le, ATOMICHECK_HOST_SPACE, "ppc64le"});
#else
  add_rule_checks(catalog, {own_assembly, Isa::x86_64, ATOMICHECK_HOST_SPACE, "x86_64"});
#endif
}

}  // namespace atomicheck::detail::codegen
