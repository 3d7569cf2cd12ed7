// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace atomicheck::detail {

// What a result was obtained on. docs/results.md describes each field.
struct Environment {
  std::string atomicheck_version;
  std::string kokkos_version;
  std::string kokkos_devices;
  std::string kokkos_options;
  std::string kokkos_arch;
  std::string compiler;
  std::string compiler_version;
  std::string compiler_flags;
  std::string architecture;
  std::string emulator;  // of the whole program
  std::string cpu;
  std::string gpu;
  std::string gpu_emulator;
  std::string driver;
  std::string device;
  std::string host;
  std::string build_lane;  // the NAME of `./run lane`, which has nothing to do with a warp
  std::string started;
  std::string tier;
  std::uint64_t seed = 0;
  int rank = 0;
  int ranks = 1;
  bool ranks_known = true;  // if not, `ranks` is only the least that there can be
  std::string job;
  int process = 0;
  std::map<std::string, int> threads;  // by space
  std::string space_without_locks;     // if there is one; files have `kokkos_options` instead

  // Empty if the execution space ran on hardware.
  const std::string& emulator_of(const std::string& space) const;
  bool is_emulated() const { return !emulator.empty() || !gpu_emulator.empty(); }
  // Such as "the GPU is emulated by rocjitsu". Empty on hardware.
  std::string emulation_text() const;
};

// What the user can change when the threads of this execution space do not meet.
std::string advice_on_concurrency(const std::string& space);

bool is_device_space(const std::string& space);

// The emulator of a GPU among the files that the text of /proc/self/maps lists. Empty if none is.
std::string gpu_emulator_named_in(const std::string& maps);
std::string loaded_gpu_emulator();

// The processor that the text of /proc/cpuinfo describes. Empty if it names none.
std::string cpu_named_in(const std::string& cpuinfo);

// Fills in atomicheck's version, the host's name, its CPU and architecture, the process and the
// time.
void describe_host(Environment& environment);

}  // namespace atomicheck::detail
