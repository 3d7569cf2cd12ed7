// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Sum, minimum and maximum, with the `init` and `join` of a Kokkos reducer.

#include <Kokkos_Core.hpp>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <type_traits>
#include <utility>

namespace atomicheck::detail::keyed {

// Kokkos::bit_cast refuses half_t, and structs with a copy constructor.
template <class To, class From>
KOKKOS_FORCEINLINE_FUNCTION To copy_bits(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), static_cast<const void*>(&from), sizeof(To));
  return to;
}

// Kokkos makes both an alias of float where the backend has no 16-bit type.
template <class T>
inline constexpr bool is_half = sizeof(T) == 2 &&
                                (std::is_same_v<T, Kokkos::Experimental::half_t> ||
                                 std::is_same_v<T, Kokkos::Experimental::bhalf_t>);

template <class T, class = void>
inline constexpr bool has_sum_identity = false;
template <class T>
inline constexpr bool
    has_sum_identity<T, std::void_t<decltype(Kokkos::reduction_identity<T>::sum())>> = true;

template <class T, class = void>
inline constexpr bool has_add_assign = false;
template <class T>
inline constexpr bool
    has_add_assign<T, std::void_t<decltype(std::declval<T&>() += std::declval<const T&>())>> = true;

struct Sum {
  template <class T>
  KOKKOS_FUNCTION static void init(T& value) {
    if constexpr (std::is_floating_point_v<T>) {
      value = -T(0);  // adding +0 would change a cell that holds -0
    } else if constexpr (has_sum_identity<T>) {
      value = Kokkos::reduction_identity<T>::sum();
    } else {
      value = T{};
    }
  }

  template <class T>
  KOKKOS_FUNCTION static void join(T& total, const T& value) {
    if constexpr (has_add_assign<T>) {
      total += value;
    } else {
      total = total + value;
    }
  }
};

// Under -ffast-math, Clang warns of numeric_limits' infinity.
template <class T>
inline constexpr T infinity = static_cast<T>(HUGE_VAL);

// Whether the compiler may assume that there is no NaN, as under -ffast-math. Clang's
// -fno-honor-nans sets no macro, but makes it fold the test.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION bool assumes_no_nan([[maybe_unused]] const T& value) {
#if __FINITE_MATH_ONLY__ || defined(__NVCOMPILER)
  return true;
#elif defined(__clang__) && !defined(__NVCC__)
  return __builtin_constant_p(__builtin_isnan(value)) != 0;
#else
  return false;
#endif
}

// IEEE's a < b in integer arithmetic, which no flag changes.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION bool is_less_by_bits(const T& a, const T& b) {
  if constexpr (sizeof(T) > 8) {
    // A NaN stays one as a double, and is then the only number that has no order.
    const auto is_ordered = [](double x) {
      return is_less_by_bits(x, 1.0) || is_less_by_bits(0.0, x);
    };
    return is_ordered(static_cast<double>(a)) && is_ordered(static_cast<double>(b)) && a < b;
  } else {
    using Bits = std::conditional_t<sizeof(T) == 8, std::int64_t, std::int32_t>;
    constexpr auto all_but_sign = static_cast<Bits>(~std::make_unsigned_t<Bits>{0} >> 1);
    constexpr int fraction = std::numeric_limits<T>::digits - 1;
    constexpr Bits infinite = all_but_sign >> fraction << fraction;
    const auto rank = [](Bits bits) { return bits < 0 ? -(bits & all_but_sign) : bits; };
    const Bits low = rank(copy_bits<Bits>(a));
    const Bits high = rank(copy_bits<Bits>(b));
    return low < high && -infinite <= low && high <= infinite;
  }
}

template <bool IsMin>
struct Extreme {
  static constexpr bool is_min = IsMin;

  // Kokkos's identity is the largest finite number, which would replace an infinite cell.
  template <class T>
  KOKKOS_FUNCTION static void init(T& value) {
    if constexpr (std::is_floating_point_v<T>) {
      value = is_min ? +infinity<T> : -infinity<T>;
    } else if constexpr (is_min) {
      value = Kokkos::reduction_identity<T>::min();
    } else {
      value = Kokkos::reduction_identity<T>::max();
    }
  }

  // A NaN neither beats nor is beaten.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static bool beats(const T& value, const T& best) {
    if constexpr (std::is_floating_point_v<T>) {
      if (assumes_no_nan(value))
        return is_min ? is_less_by_bits(value, best) : is_less_by_bits(best, value);
    }
    return is_min ? value < best : best < value;
  }

  template <class T>
  KOKKOS_FUNCTION static void join(T& best, const T& value) {
    // On copies, or g++ chooses between the two addresses with a branch.
    const T a = best;
    const T b = value;
    best = beats(b, a) ? T(b) : T(a);
  }
};

using Min = Extreme<true>;
using Max = Extreme<false>;

template <class Op>
inline constexpr bool is_sum = std::is_same_v<Op, Sum>;
template <class Op>
inline constexpr bool is_extreme = std::is_same_v<Op, Min> || std::is_same_v<Op, Max>;

// Devices have no atomics on types below 32 bits, so those are reduced as this type.
template <class Op, class T>
using Wide =
    std::conditional_t<is_half<T>, float,
                       std::conditional_t<std::is_integral_v<T> && sizeof(T) < 4,
                                          std::conditional_t<is_sum<Op>, unsigned, int>, T>>;

// Kokkos's own three get the methods that only a known operation allows.
template <class Reducer>
Reducer operation_for(const Reducer& reducer) {
  return reducer;
}
template <class T, class Space>
Sum operation_for(const Kokkos::Sum<T, Space>& /*reducer*/) {
  return {};
}
template <class T, class Space>
Min operation_for(const Kokkos::Min<T, Space>& /*reducer*/) {
  return {};
}
template <class T, class Space>
Max operation_for(const Kokkos::Max<T, Space>& /*reducer*/) {
  return {};
}

template <class T, class Op>
KOKKOS_FORCEINLINE_FUNCTION T identity_of(const Op& op) {
  T value{};
  op.init(value);
  return value;
}

// The total of one value. That is not the value itself for a NaN, which an extreme must not keep.
template <class Op, class T>
KOKKOS_FORCEINLINE_FUNCTION T total_of(const Op& op, const T& value) {
  T total = is_sum<Op> ? value : identity_of<T>(op);
  if constexpr (!is_sum<Op>) op.join(total, value);
  return total;
}

}  // namespace atomicheck::detail::keyed
