// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The runner's only contact with Kokkos.

#include <string>
#include <vector>

#include "atomicheck/results/environment.hpp"

namespace atomicheck::detail {

// Kokkos's version and options, the compiler and its flags, as CMake knew them.
Environment describe_configuration();

// The same, corrected by what the compiler of the kernels says. Needs no initialisation.
Environment describe_build();

// Initialises Kokkos with these flags unless it runs, and adds the GPU and the thread counts.
// Throws an InputError for a flag that Kokkos does not know.
void start_kokkos(std::vector<std::string> flags, Environment& environment);
void stop_kokkos();

// The seconds that a check on this backend needs, whatever its tier.
double least_timeout();

// The factor by which the default timeout grows on this device, at least 1. Kokkos must be running.
double measure_slowdown();

// The same as data, so that a program which runs no kernel need not link Kokkos.
struct Runtime {
  Environment (*describe)() = nullptr;
  void (*start)(std::vector<std::string> flags, Environment& environment) = nullptr;
  void (*stop)() = nullptr;
  double (*least_timeout)() = [] { return 0.0; };
  double (*measure_slowdown)() = [] { return 1.0; };
};

inline constexpr Runtime kokkos_runtime{describe_build, start_kokkos, stop_kokkos, least_timeout,
                                        measure_slowdown};

}  // namespace atomicheck::detail
