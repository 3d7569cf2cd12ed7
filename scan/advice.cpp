// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <fmt/format.h>

#include "atomicheck/hardware/amd_generation.hpp"
#include "scan/output.hpp"

namespace atomicheck::detail::scan {
namespace {

// On a host, every attempt is a locked instruction that nothing overlaps or vectorises.
constexpr const char* avoid_on_host =
    "A loop costs more than a plain update even on one core, and more where threads meet on a "
    "cell. Combine values first, with parallel_reduce, atomicheck::Scatter or reduce_by_key.";
constexpr const char* avoid_on_gpu =
    "Each attempt waits for the memory, and threads that meet on a cell try again. Combine values "
    "first, with parallel_reduce, team scratch, atomicheck::Scatter or reduce_by_key.";

std::string advice_on_lock(const Target& target, const Atomic& atomic) {
  if (!is_host(target.isa) && atomic.bits > 0 && atomic.bits < 32)
    return "Kokkos locks for types of under 32 bits on a GPU. Use a type of 32 bits.";
  if (atomic.bits > 0 && atomic.bits <= 64)
    return "Kokkos locks for a type whose size is not 4 or 8 bytes, or that is aligned to less "
           "than its size. Pad it, and give it alignas.";
  return "Kokkos locks for a type of this size. If its members need not change together, update "
         "each with an atomic of its own.";
}

std::string advice_on_amd_add(const Target& target, const Atomic& atomic) {
  const AmdGeneration generation = amd_generation(target.name);
  const bool has_double = generation == AmdGeneration::gfx90a ||
                          generation == AmdGeneration::gfx942 ||
                          generation == AmdGeneration::gfx125;
  const bool has_float =
      has_double || generation == AmdGeneration::gfx11 || generation == AmdGeneration::gfx12;
  if (!(atomic.bits == 64 ? has_double : has_float)) return {};
  return target.name +
         " has an instruction for this add. -munsafe-fp-atomics lets the compiler use it, which is "
         "safe if the cells are in Kokkos's own spaces.";
}

std::string advice_on_loop(const Target& target, const Atomic& atomic) {
  const bool is_nvidia = target.isa == Isa::ptx || target.isa == Isa::sass;
  const bool has_integer_instruction =
      is_among(atomic.operation, {"add", "min_or_max", "and", "or", "xor"});
  if (!is_host(target.isa) && has_integer_instruction && !atomic.is_real && atomic.bits == 64 &&
      atomic.means != Means::block_memory) {
    return is_nvidia ? "The GPU has an instruction for 64-bit integers, which Kokkos uses for long "
                       "but not for long long. Use long or unsigned long."
                     : "The GPU has an instruction for 64-bit integers, which Kokkos does not use "
                       "for all such types. Use unsigned long long.";
  }
  if (atomic.operation == "add" && atomic.is_real) {
    if (is_nvidia && atomic.means == Means::block_memory)
      return "Team scratch has no instruction for a floating add. Integers of 32 bits have one, "
             "and so has global memory.";
    if (std::string advice = target.isa == Isa::amd ? advice_on_amd_add(target, atomic) : "";
        !advice.empty())
      return advice;
  }
  if (target.isa == Isa::x86_64 && is_among(atomic.operation, {"and", "or", "xor"}))
    return "x86-64 has an instruction for this only if the old value is not used. Use the form "
           "without fetch if you can.";
  return is_host(target.isa) ? avoid_on_host : avoid_on_gpu;
}

Names types_like(const Atomic& atomic) {
  if (atomic.mechanism == Mechanism::lock) return {"complex_double"};
  if (atomic.is_real) return {atomic.bits == 64 ? "double" : "float"};
  return atomic.bits == 64   ? Names{"long", "long_long"}
         : atomic.bits == 32 ? Names{"int"}
                             : Names{};
}

// Of Kokkos's call on one shared cell. 0 if the run has no such row.
double slowest_rate(const Run& run, const Target& target, const std::string& operation,
                    const Names& types, std::string& type) {
  double slowest = 0;
  for (const auto& [text, row] : run.rows) {
    const RowName name(text);
    const std::string space =
        is_among(name.axis("space"), {"openmp", "threads"}) ? "host" : name.axis("space");
    if (row.rates.empty() || name.kind() != "cost" || space != target.space() ||
        name.axis("subject") != "kokkos" || name.axis("cell") != "shared" ||
        !name.axis("threads").empty() || name.axis("op") != operation ||
        !is_among(name.axis("type"), types)) {
      continue;
    }
    if (slowest > 0 && median(row.rates) >= slowest) continue;
    slowest = median(row.rates);
    type = name.axis("type");
  }
  return slowest;
}

}  // namespace

std::string advice_on(const Target& target, const Atomic& atomic) {
  if (atomic.means == Means::libatomic)
    return "This is a call to libatomic. A type of at most 8 bytes, aligned to its size, needs "
           "none.";
  if (atomic.means == Means::openmp && atomic.mechanism == Mechanism::lock)
    return "This takes a lock of the OpenMP runtime: for a critical section, or for an atomic or a "
           "reduction that has no instruction. An atomic on at most 8 bytes needs none.";
  if (atomic.mechanism == Mechanism::lock) return advice_on_lock(target, atomic);
  if (atomic.means == Means::exclusive_pair)
    return "This is a loop of exclusive accesses. Processors since Armv8.1 have single "
           "instructions: compile for yours with -mcpu, or with -moutline-atomics.";
  return atomic.mechanism == Mechanism::cas_loop ? advice_on_loop(target, atomic) : "";
}

std::string measured_cost(const Target& target, const Atomic& atomic,
                          const std::vector<Run>& benchmarks) {
  if (atomic.mechanism == Mechanism::native || atomic.means == Means::openmp) return {};
  const bool is_locked = atomic.mechanism == Mechanism::lock;
  const std::string operation = is_locked                          ? "add"
                                : atomic.operation == "min_or_max" ? "max"
                                                                   : atomic.operation;
  for (const Run& run : benchmarks) {
    const bool is_arm =
        run.environment.architecture == "aarch64" || run.environment.architecture == "arm64";
    if (is_host(target.isa) && is_arm != (target.isa == Isa::arm64)) continue;
    std::string type;
    std::string native_type;
    const double rate = slowest_rate(run, target, operation, types_like(atomic), type);
    const double native =
        slowest_rate(run, target, "add", {atomic.bits == 64 ? "long" : "int"}, native_type);
    if (rate == 0 || native == 0) continue;
    return fmt::format("On one shared cell, {} of {} took {:.{}f} times as long as add of {} ({}).",
                       operation, type, native / rate, native / rate < 10 ? 1 : 0, native_type,
                       is_host(target.isa) ? run.environment.cpu : run.environment.gpu);
  }
  return {};
}

}  // namespace atomicheck::detail::scan
