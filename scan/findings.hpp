// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "atomicheck/support/text.hpp"
#include "scan/code/atomics.hpp"

namespace atomicheck::detail::scan {

// What code was compiled for.
struct Target {
  Isa isa = Isa::x86_64;
  std::string name;  // x86_64, arm64, sm_90, compute_90 for PTX, or gfx90a

  const char* space() const { return is_host(isa) ? "host" : isa == Isa::amd ? "hip" : "cuda"; }
  bool operator<(const Target& other) const { return name < other.name; }
};

// Where the instructions of one kind of atomic are.
struct Places {
  std::set<std::uint64_t> addresses;
  std::set<std::string> lines;
};

struct Kernel {
  std::string file;
  Target target;
  std::string name;

  bool operator<(const Kernel& other) const {
    return std::tie(target, name, file) < std::tie(other.target, other.name, other.file);
  }
};

using KernelAtomics = std::map<Atomic, Places>;

struct Findings {
  std::map<Kernel, KernelAtomics> kernels;
  std::map<Target, std::size_t> functions_read;
  std::set<Target> stripped;  // those of which a file has no table of symbols
  std::size_t left_out = 0;   // reference counts, and Kokkos's own synchronisation
  Names unread;               // what, and why
  Names warnings;
};

// Adds the warnings for what can give wrong results, and not only slow ones.
void find_hazards(const Names& files, Findings& findings);

inline Mechanism worst_of(const KernelAtomics& atomics) {
  return atomics.rbegin()->first.mechanism;
}

}  // namespace atomicheck::detail::scan
