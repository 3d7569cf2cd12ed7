// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>

#include <limits>
#include <type_traits>

#include "atomicheck/model/type_model.hpp"

namespace atomicheck::detail {

// Stands in for users' structs. Its members, count and alignment decide whether Kokkos updates it
// with one instruction or under a lock, and whether it has padding.
template <class Scalar, int Count, int Alignment = alignof(Scalar)>
struct alignas(Alignment) Record {
  Scalar member[Count];

  KOKKOS_FUNCTION friend Record operator+(Record a, const Record& b) {
    for (int i = 0; i < Count; ++i) a.member[i] += b.member[i];
    return a;
  }
  KOKKOS_FUNCTION friend Record operator-(Record a, const Record& b) {
    for (int i = 0; i < Count; ++i) a.member[i] -= b.member[i];
    return a;
  }
  KOKKOS_FUNCTION friend bool operator==(const Record& a, const Record& b) {
    bool equal = true;
    for (int i = 0; i < Count; ++i) equal = equal && a.member[i] == b.member[i];
    return equal;
  }
  KOKKOS_FUNCTION friend bool operator!=(const Record& a, const Record& b) { return !(a == b); }
};

using Half = Kokkos::Experimental::half_t;
using BHalf = Kokkos::Experimental::bhalf_t;

// Kokkos makes both an alias of float where the backend has no 16-bit type.
template <class T>
inline constexpr bool is_half = sizeof(T) == 2 &&
                                (std::is_same_v<T, Half> || std::is_same_v<T, BHalf>);

// Strict C++ does not count 128-bit integers as integral.
template <class T>
inline constexpr bool is_integer =
    (std::is_integral_v<T> && !std::is_same_v<T, bool>) || std::is_same_v<T, WidestSigned> ||
    std::is_same_v<T, WidestUnsigned>;

template <class T>
inline constexpr bool is_real = std::is_floating_point_v<T> || is_half<T>;

template <class T>
inline constexpr bool is_signed = std::is_signed_v<T> || std::is_same_v<T, WidestSigned>;

template <class T>
struct Components {
  using Scalar = T;
  static constexpr int count = 1;
  static constexpr Kind kind = is_integer<T>             ? Kind::integer
                               : is_real<T>              ? Kind::real
                               : std::is_pointer_v<T>    ? Kind::pointer
                               : std::is_same_v<T, bool> ? Kind::boolean
                                                         : Kind::user;
};

template <class Real>
struct Components<Kokkos::complex<Real>> {
  using Scalar = Real;
  static constexpr int count = 2;
  static constexpr Kind kind = Kind::complex;
};

template <class Member, int Count, int Alignment>
struct Components<Record<Member, Count, Alignment>> {
  using Scalar = Member;
  static constexpr int count = Count;
  static constexpr Kind kind = Kind::record;
};

// What Kokkos needs of a user's type for the operation.
// clang-format off
template <Op op, class T>
inline constexpr bool has_operator =
    op == Op::load || op == Op::store || op == Op::exchange ||
    (op == Op::add && requires(T to, const T a, const T b) { to = a + b; }) ||
    (op == Op::sub && requires(T to, const T a, const T b) { to = a - b; }) ||
    (op == Op::mul && requires(T to, const T a, const T b) { to = a * b; }) ||
    (op == Op::div && requires(T to, const T a, const T b) { to = a / b; }) ||
    (op == Op::bit_and && requires(T to, const T a, const T b) { to = a & b; }) ||
    (op == Op::bit_or && requires(T to, const T a, const T b) { to = a | b; }) ||
    (op == Op::bit_xor && requires(T to, const T a, const T b) { to = a ^ b; }) ||
    (op == Op::min && requires(bool to, const T a, const T b) { to = a < b; }) ||
    (op == Op::max && requires(bool to, const T a, const T b) { to = a > b; }) ||
    (op == Op::compare_exchange && requires(bool to, const T a, const T b) { to = a == b; });
// clang-format on

template <Op op, class T>
KOKKOS_FUNCTION constexpr bool find_op() {
  if constexpr (Components<T>::kind == Kind::user) {
    return has_operator<op, T>;
  } else {
    return applies_to(op, Components<T>::kind);
  }
}

template <Op op, class T>
inline constexpr bool has_op = find_op<op, T>();

// x87's long double fills 10 of its 12 or 16 bytes. A struct's padding follows its members.
template <class T>
inline constexpr int value_size =
    std::is_same_v<T, long double>&& std::numeric_limits<long double>::digits == 64
        ? 10
        : int{sizeof(typename Components<T>::Scalar)} * Components<T>::count;

}  // namespace atomicheck::detail
