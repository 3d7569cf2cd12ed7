// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Every family, the planted faults, the instruction checks and the benchmarks take their types from
// types.inc, by property.

#include <Kokkos_Core.hpp>

#include <cstdint>
#include <string_view>
#include <tuple>
#include <utility>

#include "atomicheck/model/types.hpp"

namespace atomicheck::detail {

// What is done with a type.
namespace use {
enum Property : unsigned {
  kokkos = 1U << 0,        // Kokkos's functions, also in scratch memory
  view = 1U << 1,          // the operators of an atomic View
  desul = 1U << 2,         // inc_mod, dec_mod and the strong compare-exchange
  fixed = 1U << 3,         // a race on a cell at a fixed address, which a compiler may merge
  std_threads = 1U << 4,   // races between std::threads, where the space is Serial
  memory = 1U << 5,        // every kind of memory and shape of launch
  ordered = 1U << 6,       // desul's calls under every order and scope
  native = 1U << 7,        // the GPU vendor's own atomics
  two_sided = 1U << 8,     // the host against a device, and one MPI rank against another
  assembly = 1U << 9,      // atomicheck-codegen
  planted = 1U << 10,      // planted faults
  timed = 1U << 11,        // atomicheck-bench
  timed_short = 1U << 12,  // atomicheck-bench in a build with the short type list
  host_only = 1U << 13,
};
inline constexpr unsigned calls = kokkos | view;
}  // namespace use

template <class T, unsigned Properties>
struct TypeRow {
  using Type = T;
  static constexpr bool has(unsigned property) { return (Properties & property) != 0; }

  const char* name;

  // Kokkos makes half_t and bhalf_t aliases of float where the backend has no 16-bit type.
  constexpr bool is_only_float() const {
    return std::is_same_v<typename Components<T>::Scalar, float> &&
           std::string_view(name).find("half") != std::string_view::npos;
  }
};

namespace use {
#define ATOMICHECK_TYPE(NAME, KIND, BITS, PROPERTIES, ...) \
  TypeRow<__VA_ARGS__, (PROPERTIES)>{#NAME},
inline constexpr std::tuple type_list{
#include "atomicheck/model/types.inc"
};
#undef ATOMICHECK_TYPE
}  // namespace use

// The programs that never see Kokkos take a row's word for its kind and its bits.
#define ATOMICHECK_TYPE(NAME, KIND, BITS, PROPERTIES, ...)                                         \
  static_assert(                                                                                   \
      Components<__VA_ARGS__>::kind == Kind::KIND &&                                               \
          (sizeof(long) < 8 || (BITS) == (is_integer<__VA_ARGS__> ? 8 * sizeof(__VA_ARGS__) : 0)), \
      "types.inc has the wrong kind or bits for " #NAME);
#include "atomicheck/model/types.inc"  // NOLINT(readability-duplicate-include)
#undef ATOMICHECK_TYPE

using use::type_list;
inline constexpr int type_count = std::tuple_size_v<decltype(type_list)>;

template <int index>
using TypeRowAt = std::remove_const_t<std::tuple_element_t<index, decltype(type_list)>>;

// A row's place in the list, as a type.
template <int index>
struct ListedType : TypeRowAt<index> {
  static constexpr int place = index;
  constexpr ListedType() : TypeRowAt<index>(std::get<index>(type_list)) {}
};

// Calls `visit` with the ListedType of each row that has one of the properties. Sources that
// divide the rows among several compilers get every `shares`-th of those, from `share` on.
template <unsigned properties, int share = 0, int shares = 1, int index = 0, class Visitor>
void for_each_type([[maybe_unused]] const Visitor& visit) {
  if constexpr (index < type_count) {
    constexpr bool counts = TypeRowAt<index>::has(properties);
    if constexpr (counts && share == 0) visit(ListedType<index>());
    for_each_type<properties, counts ? (share + shares - 1) % shares : share, shares, index + 1>(
        visit);
  }
}

}  // namespace atomicheck::detail
