// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// atomicheck-cross-codegen: judges the assembly of other processors that lies beside this program,
// by the rules and by the herd7 that lies there too. A file's name is PROCESSOR.COMPILER.s.

#include <filesystem>
#include <list>
#include <set>

#include "atomicheck/checks/codegen/herd/checks.hpp"
#include "unit_test/codegen/program.hpp"

namespace atomicheck::detail::codegen {
namespace {

Catalog make_catalog() {
  const std::filesystem::path folder = own_folder();
  const herd::Herd7 herd7{folder / "herd7", folder / "litmus"};
  if (!exists(herd7.program)) throw InputError("there is no " + herd7.program.string());
  std::set<std::filesystem::path> files;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".s") files.insert(entry.path());
  }
  if (files.empty()) throw InputError(folder.string() + " holds no assembly");

  static std::list<std::string> texts;
  Catalog catalog;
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
  return catalog;
}

}  // namespace
}  // namespace atomicheck::detail::codegen

int main(int argc, char** argv) {
  using namespace atomicheck::detail::codegen;
  return run_codegen_program(argc, argv, make_catalog);
}
