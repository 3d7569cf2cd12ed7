// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>

#include <stdexcept>
#include <string>

#include "atomicheck/backend/backend.hpp"
#include "atomicheck/backend/execution_spaces.hpp"
#include "atomicheck/results/environment.hpp"

namespace atomicheck::detail {

// What the compiler of the kernels knows. Needs no initialisation.
inline void describe_compiler(Environment& environment) {
  environment.kokkos_version =
      dotted(KOKKOS_VERSION / 10000, KOKKOS_VERSION / 100 % 100, KOKKOS_VERSION % 100);
#ifdef KOKKOS_IMPL_SYCL_DEVICE_GLOBAL_SUPPORTED
  // Whether locks work on SYCL depends on this, which Kokkos's own list of options lacks.
  environment.kokkos_options += ";IMPL_SYCL_DEVICE_GLOBAL_SUPPORTED";
#endif
#if defined(__INTEL_LLVM_COMPILER)
  environment.compiler = "IntelLLVM";
  environment.compiler_version =
      dotted(__INTEL_LLVM_COMPILER / 10000, __INTEL_LLVM_COMPILER / 100 % 100,
             __INTEL_LLVM_COMPILER % 100);
#elif defined(__clang__)
  environment.compiler = "Clang";
  environment.compiler_version = dotted(__clang_major__, __clang_minor__, __clang_patchlevel__);
#else
  environment.compiler = "GNU";
  environment.compiler_version = dotted(__GNUC__, __GNUC_MINOR__, __GNUC_PATCHLEVEL__);
#endif
#ifdef __NVCC__
  environment.compiler_version =
      dotted(__CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__, __CUDACC_VER_BUILD__) + " over " +
      environment.compiler + ' ' + environment.compiler_version;
  environment.compiler = "NVIDIA";
#endif
}

inline void require_running_kokkos() {
  if (!Kokkos::is_initialized()) throw std::logic_error("atomicheck: initialise Kokkos first");
}

// The GPU and the thread counts.
inline void describe_running_kokkos(Environment& environment) {
  for_each_space([&]<class Execution>(std::type_identity<Execution>) {
    environment.threads[space_name<Execution>()] = Execution().concurrency();
  });
  DeviceBackend::describe(environment);
  if (!DeviceBackend::has_locks)
    environment.space_without_locks = space_name<Kokkos::DefaultExecutionSpace>();
}

}  // namespace atomicheck::detail
