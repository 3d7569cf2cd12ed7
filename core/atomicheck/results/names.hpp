// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Between the names in check ids and those that people type.

#include <span>
#include <string>
#include <string_view>

#include "atomicheck/model/operations.hpp"

namespace atomicheck::detail {

// A row of model/types.inc.
struct TypeName {
  std::string_view id;
  std::string_view cpp;
  Kind kind;
  int bits;
};

// Null for a type that is not the suite's own.
const TypeName* find_type_name(std::string_view id);

struct Alias {
  std::string typed;  // in lower case, with no prefix, and _ between its words
  std::string id;
};

std::span<const Alias> other_names();

// Of a call as people name it: "mul" for fetch_mul and mul_assign, "inc" for increment.
std::string operation_of_call(std::string call);

// The word as check ids have it: "add" for "Kokkos::atomic_add", "long" for "int64_t",
// "complex_double" for "complex<double>", "cuda" for "Kokkos::Cuda". Any other comes back in lower
// case.
std::string id_name(std::string_view typed);

}  // namespace atomicheck::detail
