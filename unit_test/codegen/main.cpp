// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// atomicheck-codegen: judges the assembly that the build left beside this program. Needs no GPU.

#include <algorithm>
#include <memory>
#include <optional>
#include <sstream>

#include "atomicheck/isa/rules.hpp"
#include "unit_test/codegen/program.hpp"

namespace atomicheck::detail::codegen {
namespace {

void add_architecture(Catalog& catalog, const std::string& architecture) {
  const auto path = own_folder() / (architecture + ".s");
  std::map<Probe::Rank, Check> sorted;
  const auto functions = std::make_shared<const std::map<std::string, DeviceFunction>>(
      read_assembly(read_file(path, largest_assembly), architecture));
  const auto call_sites = std::ranges::find_if(*functions, [](const auto& function) {
    return function.first.find("ScratchKernel") != std::string::npos &&
           !function.second.instructions.empty();
  });
  if (call_sites == functions->end()) throw InputError(path.string() + " holds no call sites");
  for (const auto& [symbol, function] : *functions) {
    const std::optional<Probe> probe = probe_named(symbol);
    if (!probe || probe->is_planted() != bool{ATOMICHECK_PLANTED}) continue;
    Check& check = sorted[probe->rank()];
    check.spec = spec_of(*probe, architecture.starts_with("sm_") ? "cuda" : "hip")
                     .with_variant(architecture);
    check.column = column_of(probe->call);
    check.skip_reason = why_no_rules_for(architecture);
    check.run = [probe, functions, body = &function, call_sites](const Effort&, Random&) {
      return probe->in_scratch() ? judge_in_scratch(*probe, *body, call_sites->second)
                                 : judge(*probe, *body);
    };
  }
  if (sorted.empty()) throw InputError(path.string() + " holds no probe");
  for (auto& [key, check] : sorted) catalog.push_back(std::move(check));
}

Catalog make_catalog() {
  Catalog catalog;
  std::istringstream architectures(ATOMICHECK_ARCHITECTURES);
  for (std::string architecture; architectures >> architecture;)
    add_architecture(catalog, architecture);
  return catalog;
}

}  // namespace
}  // namespace atomicheck::detail::codegen

int main(int argc, char** argv) {
  using namespace atomicheck::detail::codegen;
  return run_codegen_program(argc, argv, make_catalog);
}
