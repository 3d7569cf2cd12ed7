// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// How Kokkos 4.7 to 5.2 carries out an atomic on a GPU. The family `codegen` reads the same from
// the assembly, where there is a compiler for the GPU.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "atomicheck/race_check/runtime.hpp"

namespace atomicheck::race {

struct Gpu {
  const char* name;
  bool is_amd;
  int warp_size;
  bool has_floating_add;
};

// Throws an InputError that lists the names, if this is none of them.
const Gpu& gpu_named(std::string_view name, const char* variable);

enum class Operation : std::uint8_t { load, swap, add, min_or_max, bitwise, other };

// From the name of a call of desul or of the compiler.
Operation operation_named(std::string_view name);

struct GpuCall {
  Operation operation = Operation::other;
  Number number = Number::other;
  std::size_t size = 0;
  bool is_long_long = false;
  bool is_in_block_memory = false;  // scratch of level 0
};

enum class Mechanism : std::uint8_t { native, cas_loop, lock };

struct Lowering {
  Mechanism mechanism = Mechanism::native;
  std::string remedy;  // what would make it native, if anything would
};

Lowering lowering_on(const Gpu& gpu, const GpuCall& call);

// The atomics that ran, by kernel and line, the dearest first. See docs/slow-atomics.md.
std::string atomic_costs_on(const Gpu& gpu);

}  // namespace atomicheck::race
