// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The reductions, each in the spellings that the strategies need.

#include <Kokkos_Core.hpp>
#include <Kokkos_ScatterView.hpp>
#include <type_traits>

#include "atomicheck/model/types.hpp"

namespace atomicheck::detail::bench {

using Complex = Kokkos::complex<double>;

// Every value lies strictly between these, and every type holds them exactly.
inline constexpr int value_bound = 128;

template <class T>
inline constexpr bool has_fractions = std::is_floating_point_v<T> || std::is_same_v<T, Complex>;

template <class T>
KOKKOS_FUNCTION T number(int value) {
  if constexpr (is_half<T>) {
    return T(static_cast<float>(value));
  } else {
    return T(value);
  }
}

struct Sum {
  static constexpr const char* name = "sum";
  using Scatter = Kokkos::Experimental::ScatterSum;
  template <class T>
  using Reducer = Kokkos::Sum<T>;

  template <class T>
  KOKKOS_FUNCTION static T identity() {
    return number<T>(0);
  }
  template <class T>
  KOKKOS_FUNCTION static T combine(T a, T b) {
    return a + b;
  }
  template <class T>
  KOKKOS_FUNCTION static void direct(T* cell, T value) {
    Kokkos::atomic_add(cell, value);
  }
};

// A sum of ones, which reads no values.
struct Count : Sum {
  static constexpr const char* name = "count";
};

template <bool is_min>
struct Extreme {
  static constexpr const char* name = is_min ? "min" : "max";
  using Scatter = std::conditional_t<is_min, Kokkos::Experimental::ScatterMin,
                                     Kokkos::Experimental::ScatterMax>;
  template <class T>
  using Reducer = std::conditional_t<is_min, Kokkos::Min<T>, Kokkos::Max<T>>;

  template <class T>
  KOKKOS_FUNCTION static T identity() {
    return number<T>(is_min ? value_bound : -value_bound);
  }
  template <class T>
  KOKKOS_FUNCTION static T combine(T a, T b) {
    return (is_min ? b < a : a < b) ? b : a;
  }
  template <class T>
  KOKKOS_FUNCTION static void direct(T* cell, T value) {
    is_min ? Kokkos::atomic_min(cell, value) : Kokkos::atomic_max(cell, value);
  }
};

using Min = Extreme<true>;
using Max = Extreme<false>;

template <class Op>
inline constexpr bool is_sum = std::is_base_of_v<Sum, Op>;

}  // namespace atomicheck::detail::bench
