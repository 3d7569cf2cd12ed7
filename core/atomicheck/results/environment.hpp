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
  std::string emulator;
  std::string cpu;
  std::string gpu;
  std::string driver;
  std::string device;
  std::string host;
  std::string lane;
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
};

// The processor that the text of /proc/cpuinfo describes. Empty if it names none.
std::string cpu_named_in(const std::string& cpuinfo);

// Fills in atomicheck's version, the host's name, its CPU and architecture, the process and the
// time.
void describe_host(Environment& environment);

}  // namespace atomicheck::detail
