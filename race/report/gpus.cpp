// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "race/report/gpus.hpp"

#include <fmt/format.h>

#include "atomicheck/support/input_error.hpp"
#include "atomicheck/support/text.hpp"

namespace atomicheck::race {
namespace {

constexpr Gpu gpus[] = {{"v100", false, 32, true},  {"a100", false, 32, true},
                        {"h100", false, 32, true},  {"h200", false, 32, true},
                        {"mi100", true, 64, false}, {"mi250x", true, 64, true},
                        {"mi300", true, 64, true}};

Lowering floating_add_on(const Gpu& gpu, const GpuCall& call) {
  if (call.is_in_block_memory) {
    if (gpu.is_amd) return {};
    return {Mechanism::cas_loop, "a View or an int, since scratch has no floating add"};
  }
  if (!gpu.is_amd) return {};
  return {Mechanism::cas_loop,
          gpu.has_floating_add ? "-munsafe-fp-atomics, unless your hipcc has it by default" : ""};
}

}  // namespace

const Gpu& gpu_named(std::string_view name, const char* variable) {
  detail::Names names;
  for (const Gpu& gpu : gpus) {
    if (name == gpu.name) return gpu;
    names.emplace_back(gpu.name);
  }
  throw detail::InputError(
      fmt::format("{} is '{}', and not one of {}", variable, name, detail::listed(names)));
}

Operation operation_named(std::string_view name) {
  if (detail::contains(name, "load")) return Operation::load;
  if (detail::contains_any(name, {"store", "exchange"})) return Operation::swap;
  // A ScatterView has atomics on a GPU.
  if (detail::contains_any(name, {"_add", "_sub", "_inc", "_dec", "ScatterView"}))
    return Operation::add;
  if (detail::contains_any(name, {"_min", "_max"})) return Operation::min_or_max;
  return detail::contains_any(name, {"_and", "_or", "_xor"}) ? Operation::bitwise
                                                             : Operation::other;
}

Lowering lowering_on(const Gpu& gpu, const GpuCall& call) {
  if (call.size < 4) return {Mechanism::lock, "a type of 32 bits"};
  if (call.size != 4 && call.size != 8)
    return {Mechanism::lock, "an atomic for each member, if they need not change together"};
  if (call.operation == Operation::load || call.operation == Operation::swap) return {};
  if (call.operation == Operation::other || call.number == Number::other)
    return {Mechanism::cas_loop, ""};
  if (call.number == Number::floating) {
    return call.operation == Operation::add ? floating_add_on(gpu, call)
                                            : Lowering{Mechanism::cas_loop, ""};
  }
  if (call.is_long_long && !gpu.is_amd && call.operation != Operation::bitwise)
    return {Mechanism::cas_loop, "long in place of long long"};
  return {};
}

}  // namespace atomicheck::race
