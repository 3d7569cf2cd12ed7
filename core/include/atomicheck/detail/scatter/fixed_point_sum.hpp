// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// A sum whose bits do not depend on the order. Each value is cut to a whole number of units, and
// those are added exactly. A bin has 64 bits, and only what does not fit there touches its upper
// bin.

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <limits>
#include <stdexcept>
#include <string>

#include "atomicheck/detail/reduce_by_key/fixed_point.hpp"
#include "atomicheck/detail/scatter/plain_sum.hpp"

// To leave the application's loop its registers, a rare path is a call on a host, and none on a
// device.
#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || defined(__SYCL_DEVICE_ONLY__)
#define ATOMICHECK_RARE_FUNCTION KOKKOS_FORCEINLINE_FUNCTION
#else
#define ATOMICHECK_RARE_FUNCTION KOKKOS_FUNCTION __attribute__((noinline, cold))
#endif

namespace atomicheck::detail::scatter {

// What makes contribute do more than usual.
struct Events {
  int has_shared_totals;  // on a device, whether the upper bins have ever been used
  int has_overflowed;
};

KOKKOS_FORCEINLINE_FUNCTION void raise(int& event) {
#ifdef __CUDA_ARCH__
  static_cast<volatile int&>(event) = 1;
#else
  Kokkos::atomic_max(&event, 1);
#endif
}

KOKKOS_INLINE_FUNCTION const char* overflow_text() {
  return "atomicheck::ReproducibleScatter: a value is over 2^32 times the bound, or a sum over "
         "2^48 "
         "times";
}

template <class T>
struct FixedPointSum {
  using Scalar = T;
  using Total = long long;  // not long, or a store to a bin might change a View's extents
  using Number = keyed::Ieee<T>;
  using Double = keyed::Ieee<double>;
  static constexpr bool is_exact = true;
  static constexpr int bound_bits = 56;
  // What an upper bin counts. The smaller values of a whole warp do not overflow a Total.
  static constexpr int lower_bits = 58;

  Total* bins = nullptr;
  Total* upper_bins = nullptr;
  Events* events = nullptr;
  double unit = 0;
  double per_unit = 0;
  // In high_bits_of, which no compiler flag may assume to be finite.
  std::uint32_t least_large = 0;
  std::uint32_t least_too_large = 0;

  FixedPointSum() = default;

  // Units stay clear of the subnormal numbers, which some devices and flags flush to zero.
  explicit FixedPointSum(double bound) {
    constexpr int least = std::numeric_limits<T>::min_exponent + bound_bits;
    constexpr int most = std::min(std::numeric_limits<T>::max_exponent, 950);
    const Double number = Double::of(bound);
    const int exponent = Double{number.magnitude - 1, false}.position() - 1021;
    if (number.is_negative || number.magnitude == 0 || exponent < least || exponent > most) {
      throw std::invalid_argument("atomicheck::ReproducibleScatter: the bound must lie between 2^" +
                                  std::to_string(least) + " and 2^" + std::to_string(most));
    }
    unit = std::ldexp(1.0, exponent - bound_bits);
    per_unit = std::ldexp(1.0, bound_bits - exponent);
    least_large = high_bits_of(std::ldexp(unit, lower_bits));
    least_too_large = high_bits_of(std::ldexp(1.0, exponent + 32));
  }

  KOKKOS_FORCEINLINE_FUNCTION bool is_large(double value) const {
    return high_bits_of(value) >= least_large;
  }
  // Towards zero, so that opposite values cancel.
  KOKKOS_FORCEINLINE_FUNCTION Total total_of(double value) const {
    return static_cast<Total>(value * per_unit);
  }

  // Adds as much of a large value as leaves one that is not, and returns that.
  ATOMICHECK_RARE_FUNCTION T remainder_of(T value, T* cell, Index slot) const {
    if (high_bits_of(value) < least_too_large) {
      const auto upper = static_cast<Total>(value * per_unit * 0x1p-58);
      add_to_upper(upper, slot);
      return static_cast<T>(multiply_add(static_cast<double>(-upper), unit * 0x1p58, value));
    }
    const bool is_finite = Number::of(value).is_finite();
    if (is_finite) raise(events->has_overflowed);
    raise(events->has_shared_totals);
    // IEEE's sum of such values has no order either, but for the bits of a NaN. So the bin is
    // marked.
    fetch_add(cell, is_finite ? Number{Number::nan, false}.value() : value);
    Kokkos::atomic_max(upper_bins + slot, Total{1} << 61);
    return 0;
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_to_own(Total& bin, Total total, Index slot) const {
    if (__builtin_expect(static_cast<long>(add_overflows(bin, total)), 0) != 0) carry(total, slot);
  }
  KOKKOS_FORCEINLINE_FUNCTION void add_in_kernel(Total& bin, Total total, Index slot) const {
    add_to_own(bin, total, slot);
  }
  KOKKOS_FORCEINLINE_FUNCTION void add_to_shared(Total total, Index slot) const {
    Total old = fetch_add(bins + slot, total);
    add_to_own(old, total, slot);
  }
  __attribute__((noinline, cold)) void add_to_shared_on_host(Total total, Index slot) const {
    raise(events->has_shared_totals);
    add_to_shared(total, slot);
  }

  KOKKOS_FORCEINLINE_FUNCTION static bool add_overflows(Total& sum, Total total) {
#if defined(__NVCC__) || defined(__NVCOMPILER)
    const auto wrapped = static_cast<Total>(Unsigned<Total>(sum) + Unsigned<Total>(total));
    const bool overflows = ((sum ^ wrapped) & (total ^ wrapped)) < 0;
    sum = wrapped;
    return overflows;
#else
    return __builtin_add_overflow(sum, total, &sum);
#endif
  }

  // After this total has overflowed a bin.
  KOKKOS_FORCEINLINE_FUNCTION void carry(Total total, Index slot) const {
    add_to_upper((total < 0 ? -1 : 1) * (Total{1} << (64 - lower_bits)), slot);
  }

  KOKKOS_FORCEINLINE_FUNCTION void add_to_cell(T& cell, Total total) const {
    add_units(cell, static_cast<double>(total), total != 0);
  }

  // Gives the same bits for the same sum, however it is split. False if it has made the cell a NaN.
  KOKKOS_FORCEINLINE_FUNCTION bool add_to_cell(T& cell, Total lower, Total upper) const {
    upper += lower >> lower_bits;
    lower &= (Total{1} << lower_bits) - 1;
    if (upper >= Total{1} << 46 || upper < -(Total{1} << 46)) {
      const Number old = Number::of(cell);
      if (old.magnitude != Number::infinity) cell = Number{Number::nan, false}.value();
      return !old.is_finite();
    }
    // Both parts are doubles, so their one addition rounds as a conversion would.
    const auto high = static_cast<double>(upper * 32 + (lower >> 53));
    const auto low = static_cast<double>(lower & ((Total{1} << 53) - 1));
    add_units(cell, multiply_add(high, 0x1p53, low), (upper | lower) != 0);
    return true;
  }

 private:
  // The exponent and what follows it.
  KOKKOS_FORCEINLINE_FUNCTION static std::uint32_t high_bits_of(double value) {
    return static_cast<std::uint32_t>(keyed::copy_bits<std::uint64_t>(value) >> 32) << 1;
  }

  // For an exact product, so that it does not matter whether the compiler fuses it with the sum.
  KOKKOS_FORCEINLINE_FUNCTION static double multiply_add(double a, double b, double c) {
#if FLT_EVAL_METHOD == 2 || defined(__FAST_MATH__) || defined(__INTEL_LLVM_COMPILER)
    // An x87 would keep more bits than a double has, and the others would reorder two such sums.
    const volatile double rounded = a;
    const volatile double sum = Kokkos::fma(+rounded, b, c);
    return sum;
#else
    return a * b + c;
#endif
  }

  ATOMICHECK_RARE_FUNCTION void add_to_upper(Total upper, Index slot) const {
    raise(events->has_shared_totals);
    Total old = fetch_add(upper_bins + slot, upper);
    if (add_overflows(old, upper)) raise(events->has_overflowed);
  }

  // A cell that is not finite keeps its bits, and so does one whose values cancel.
  KOKKOS_FORCEINLINE_FUNCTION void add_units(T& cell, double units, bool changes) const {
    const double sum = multiply_add(units, unit, cell);
    if (changes && Number::of(cell).is_finite()) cell = static_cast<T>(sum);
  }
};

}  // namespace atomicheck::detail::scatter
