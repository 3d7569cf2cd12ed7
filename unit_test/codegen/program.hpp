// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What the programs share that read assembly from files beside them, and start no Kokkos.

#include <filesystem>

#include "atomicheck/runner/runtime.hpp"
#include "atomicheck/support/files.hpp"
#include "atomicheck/support/input_error.hpp"
#include "unit_test/gtest_adapter.hpp"
#include "unit_test/gtest_report.hpp"

namespace atomicheck::detail::codegen {

inline constexpr std::size_t largest_assembly = std::size_t{256} << 20;

inline std::filesystem::path own_folder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

inline void refuse_kokkos_flags(std::vector<std::string> flags, Environment& /*environment*/) {
  if (!flags.empty()) throw InputError("'" + flags.front() + "': this program starts no Kokkos");
}

inline int run_codegen_program(int argc, char** argv, Catalog (*make_catalog)()) {
  constexpr Runtime no_kernels{describe_configuration, refuse_kokkos_flags, [] {}};
  return run_program(argc, argv,
                     {Suite::codegen, make_catalog, no_kernels, run_as_google_tests,
                      rank_from_environment, supersede_google_test_report});
}

}  // namespace atomicheck::detail::codegen
