// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/codegen/host_checks.hpp"

#include "atomicheck/isa/rules.hpp"
#include "atomicheck/support/input_error.hpp"

namespace atomicheck::detail::codegen {

std::vector<HostProbe> find_probes(const HostAssembly& assembly) {
  std::map<Probe::Rank, HostProbe> sorted;
  for (const auto& [symbol, text] : find_functions(assembly.text, "atomicheck_probeI")) {
    const std::optional<Probe> probe = probe_named(std::string(symbol));
    if (!probe) continue;
    Check check{spec_of(*probe, assembly.space).with_variant(assembly.name)};
    check.column = column_of(probe->call);
    sorted.emplace(probe->rank(), HostProbe{*probe, text, std::move(check)});
  }
  if (sorted.empty()) throw InputError("the assembly for " + assembly.name + " holds no probe");
  std::vector<HostProbe> probes;
  probes.reserve(sorted.size());
  for (auto& [rank, probe] : sorted) probes.push_back(std::move(probe));
  return probes;
}

void add_rule_checks(Catalog& catalog, const HostAssembly& assembly) {
  for (HostProbe& found : find_probes(assembly)) {
    found.check.run = [probe = found.probe, text = found.text, isa = assembly.isa](const Effort&,
                                                                                   Random&) {
      return judge(probe, read_listing(text, isa), isa);
    };
    catalog.push_back(std::move(found.check));
  }
}

}  // namespace atomicheck::detail::codegen
