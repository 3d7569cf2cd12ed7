// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The one list of types. Every family, the planted faults, the instruction checks and the
// benchmarks take their types from it, by property.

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
// Where the compiler has no such type, its row has no use.
inline constexpr unsigned if_int128 = sizeof(WidestSigned) > 8 ? ~0U : 0U;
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
// clang-format off
inline constexpr std::tuple type_list{
    TypeRow<char,                         calls>{"char"},
    TypeRow<signed char,                  calls | assembly | planted>{"signed_char"},
    TypeRow<unsigned char,                calls | desul | std_threads | planted>{"unsigned_char"},
    TypeRow<short,                        calls | memory>{"short"},
    TypeRow<unsigned short,               calls | desul | assembly | planted>{"unsigned_short"},
    TypeRow<int,                          calls | desul | fixed | std_threads | memory | ordered | native | two_sided | assembly | planted | timed | timed_short>{"int"},
    TypeRow<Record<std::uint32_t, 3>,     ordered | assembly>{"int3"},  // lock-based
    TypeRow<unsigned,                     calls | desul | fixed | native | assembly | planted>{"unsigned"},
    TypeRow<long,                         calls | fixed | assembly | timed>{"long"},
    TypeRow<unsigned long,                calls | desul | fixed | assembly>{"unsigned_long"},
    TypeRow<long long,                    calls | fixed | memory | ordered | native | assembly | planted | timed>{"long_long"},
    TypeRow<unsigned long long,           calls | desul | fixed | native | two_sided | assembly>{"unsigned_long_long"},
    TypeRow<WidestSigned,                 (calls | planted) & if_int128>{"int128"},
    TypeRow<WidestUnsigned,               kokkos & if_int128>{"unsigned_int128"},
    TypeRow<Half,                         calls | memory | native | assembly | planted | timed | timed_short>{"half"},
    TypeRow<Record<Half, 2, 4>,           is_half<Half> ? native : 0U>{"half2"},
    TypeRow<BHalf,                        calls | native | assembly | timed>{"bhalf"},
    TypeRow<Record<BHalf, 2, 4>,          is_half<BHalf> ? native : 0U>{"bhalf2"},
    TypeRow<float,                        calls | desul | fixed | memory | native | assembly | planted | timed>{"float"},
    TypeRow<double,                       calls | desul | fixed | std_threads | memory | ordered | native | two_sided | assembly | planted | timed>{"double"},
    TypeRow<long double,                  calls | desul | host_only>{"long_double"},
    TypeRow<Kokkos::complex<float>,       calls | desul | assembly | planted>{"complex_float"},
    TypeRow<Kokkos::complex<double>,      calls | desul | std_threads | memory | assembly | planted | timed | timed_short>{"complex_double"},
    TypeRow<bool,                         calls | planted>{"bool"},
    TypeRow<const int*,                   kokkos | planted>{"pointer"},
    TypeRow<Record<std::uint8_t, 3>,      kokkos>{"byte3"},
    TypeRow<Record<std::uint8_t, 4>,      kokkos>{"byte4"},  // aligned below its size
    TypeRow<Record<std::uint16_t, 2, 4>,  kokkos>{"short2"},
    TypeRow<Record<std::uint16_t, 3, 8>,  kokkos | desul | planted>{"padded"},  // lock-free, with two bytes of padding
    TypeRow<Record<std::uint32_t, 2, 8>,  calls>{"int2"},
    TypeRow<Record<float, 2>,             kokkos>{"float2"},  // aligned below its size
    TypeRow<Record<float, 3>,             kokkos>{"float3"},
    TypeRow<Record<std::uint64_t, 2, 16>, kokkos>{"long2"},  // lock-free where 16 bytes are
    TypeRow<Record<double, 2>,            kokkos>{"double2"},  // the same, and aligned below its size
    TypeRow<Record<double, 4>,            calls | planted>{"double4"},
    TypeRow<Record<double, 9>,            kokkos>{"double9"},  // a tensor, across cache lines
    TypeRow<Record<std::uint64_t, 32>,    kokkos | planted>{"long32"},
};
// clang-format on
}  // namespace use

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
