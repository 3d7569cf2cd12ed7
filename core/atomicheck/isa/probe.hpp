// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What the tiny kernels and the reader of their assembly agree on.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>

#include "atomicheck/model/call.hpp"
#include "atomicheck/model/ordering.hpp"
#include "atomicheck/model/type_model.hpp"
#include "atomicheck/results/check_spec.hpp"

namespace atomicheck::detail::codegen {

enum class Number : std::uint8_t { bits, signed_integer, unsigned_integer, real };

struct ProbeType {
  std::string name;
  int bits;
  Number number;
};

// Those before `not_atomic` are real. The rest are planted faults, each on one call.
enum ProbeSubject : int {
  kokkos,
  desul_ordered,
  kokkos_fenced,   // a relaxed call between the fences that give the order
  kokkos_uniform,  // all lanes give one cell the same operand
  kokkos_in_scratch,
  native_in_scratch,
  not_atomic,
  min_is_unsigned,
  max_is_min,
  add_is_integer,
  add_is_narrow,
  scope_narrowed,
  order_dropped,
  fence_on_wrong_side,
  lock_without_fences,
  silent_slow_path,
};

inline constexpr std::array subject_names{"kokkos",
                                          "desul",
                                          "fences",
                                          "kokkos",
                                          "kokkos",
                                          "native",
                                          "not_atomic",
                                          "min_is_unsigned",
                                          "max_is_min",
                                          "add_is_integer",
                                          "add_is_narrow",
                                          "scope_narrowed",
                                          "order_dropped",
                                          "fence_on_wrong_side",
                                          "lock_without_fences",
                                          "silent_slow_path"};

// A kernel's template arguments, which its mangled name keeps.
struct Probe {
  ProbeSubject subject;
  Call call;
  ProbeType type;
  Ordering ordering;

  bool is_planted() const { return subject >= not_atomic; }
  bool in_scratch() const { return subject == kokkos_in_scratch || subject == native_in_scratch; }
  bool acquires() const;
  bool releases() const;

  // Its place in a catalog.
  using Rank = std::tuple<int, int, std::string, int>;
  Rank rank() const { return {call.number(), subject, type.name, ordering.number()}; }
};

// Without the architecture, which ends the id.
CheckSpec spec_of(const Probe& probe, const std::string& space);

// Nothing for the symbol of any other function.
std::optional<Probe> probe_named(const std::string& symbol);

}  // namespace atomicheck::detail::codegen
