// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Judges the assembly that lies beside this program, and starts no Kokkos. As atomicheck-codegen it
// is built for a list of GPUs, and as atomicheck-cross-codegen for none.

#include <algorithm>
#include <filesystem>
#include <list>
#include <memory>
#include <optional>
#include <set>

#include "atomicheck/checks/codegen/herd/checks.hpp"
#include "atomicheck/isa/rules.hpp"
#include "atomicheck/runner/runtime.hpp"
#include "atomicheck/support/files.hpp"
#include "atomicheck/support/input_error.hpp"
#include "atomicheck/support/text.hpp"
#include "unit_test/gtest_adapter.hpp"
#include "unit_test/gtest_report.hpp"

namespace atomicheck::detail::codegen {
namespace {

constexpr std::size_t largest_assembly = std::size_t{256} << 20;

std::filesystem::path own_folder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

void refuse_kokkos_flags(std::vector<std::string> flags, Environment& /*environment*/) {
  if (!flags.empty()) throw InputError("'" + flags.front() + "': this program starts no Kokkos");
}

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
    if (!probe || probe->is_planted() != ATOMICHECK_PLANTED) continue;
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

// Those of other processors, whose names are PROCESSOR.COMPILER.s. herd7 lies there too.
void add_host_files(Catalog& catalog) {
  const std::filesystem::path folder = own_folder();
  const herd::Herd7 herd7{folder / "herd7", folder / "litmus"};
  if (!exists(herd7.program)) throw InputError("there is no " + herd7.program.string());
  std::set<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".s") files.insert(entry.path());
  }
  if (files.empty()) throw InputError(folder.string() + " holds no assembly");

  static std::list<std::string> texts;
  for (const std::filesystem::path& file : files) {
    std::string name = file.stem().string();
    std::replace(name.begin(), name.end(), '.', '/');
    if (!name.starts_with("arm64") && !name.starts_with("ppc64le"))
      throw InputError("the name of " + file.string() + " starts with neither arm64 nor ppc64le");
    const HostAssembly assembly{texts.emplace_back(read_file(file, largest_assembly)),
                                name.starts_with("arm64") ? Isa::arm64 : Isa::ppc64le, "host",
                                name};
    add_rule_checks(catalog, assembly);
    herd::add_call_checks(catalog, assembly, herd7);
    herd::add_litmus_checks(catalog, assembly, herd7);
  }
}

Catalog make_catalog() {
  Catalog catalog;
  const Names architectures = split_at(' ', ATOMICHECK_ARCHITECTURES);
  for (const std::string& architecture : architectures) add_architecture(catalog, architecture);
  if (architectures.empty()) add_host_files(catalog);
  return catalog;
}

}  // namespace
}  // namespace atomicheck::detail::codegen

int main(int argc, char** argv) {
  using namespace atomicheck::detail;
  constexpr Runtime no_kernels{describe_configuration, codegen::refuse_kokkos_flags, [] {}};
  return run_program(argc, argv,
                     {Suite::codegen, codegen::make_catalog, no_kernels, run_as_google_tests,
                      rank_from_environment, supersede_google_test_report});
}
