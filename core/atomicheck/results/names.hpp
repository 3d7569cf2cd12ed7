// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Between the names in check ids and those that people type.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

namespace atomicheck::detail {

enum class TypeClass : std::uint8_t { integer, floating, complex, record, other };

struct TypeName {
  std::string_view id;
  std::string_view cpp;  // for a struct, its members
  TypeClass type_class;
  int bits = 0;       // of an integer, where long has 64
  int alignment = 0;  // of a struct that has an alignas
};

// Null for a type that is not the suite's own.
const TypeName* find_type_name(std::string_view id);

struct Alias {
  std::string typed;  // in lower case, with no prefix, and _ between its words
  std::string id;
};

std::span<const Alias> other_names();

// The word as check ids have it: "add" for "Kokkos::atomic_add", "long" for "int64_t",
// "complex_double" for "complex<double>", "cuda" for "Kokkos::Cuda". Any other comes back in lower
// case.
std::string id_name(std::string_view typed);

}  // namespace atomicheck::detail
