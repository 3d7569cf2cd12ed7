// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <string>
#include <string_view>

#include "atomicheck/engine/check.hpp"
#include "atomicheck/isa/listing.hpp"

namespace atomicheck::detail::codegen {

// What a compiler made of the host's probes.
struct HostAssembly {
  std::string_view text;  // it must outlive the checks
  Isa isa;
  std::string space;  // the first part of the checks' ids
  std::string name;   // and the last, such as "arm64_lse/gcc12"
};

struct HostProbe {
  Probe probe;
  std::string_view text;
  Check check;  // it has all but the function to run
};

// In the order of a catalog. Throws an InputError if there is none.
std::vector<HostProbe> find_probes(const HostAssembly& assembly);

// One check by the rules for each probe.
void add_rule_checks(Catalog& catalog, const HostAssembly& assembly);

}  // namespace atomicheck::detail::codegen
