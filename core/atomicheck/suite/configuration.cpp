// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/runner/runtime.hpp"
#include "build_info.hpp"

namespace atomicheck::detail {

Environment describe_configuration() {
  Environment environment;

  environment.kokkos_version = build_info::kokkos_version;
  environment.kokkos_devices = build_info::kokkos_devices;
  environment.kokkos_options = build_info::kokkos_options;
  environment.kokkos_arch = build_info::kokkos_arch;
  environment.compiler = build_info::compiler;
  environment.compiler_version = build_info::compiler_version;
  environment.compiler_flags = build_info::compiler_flags;

  environment.emulator = build_info::emulator;
  environment.lane = build_info::lane;
  return environment;
}

}  // namespace atomicheck::detail
