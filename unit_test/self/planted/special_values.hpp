// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// NaN, signed zeros, subnormals and padding.

#include "unit_test/self/planted/fault.hpp"

namespace atomicheck::detail::planted {

struct LoopSpinsOnNan : Fault<double, Op::add> {
  static constexpr auto name = "loop_spins_on_nan", caught_by = "values";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) {
    T old = Kokkos::atomic_load(cell);
    for (std::uint64_t left = attempts_of_a_hang(); left > 0; --left) {
      const T seen = Kokkos::atomic_compare_exchange(cell, old, old + operand);
      if (seen == old) break;
      old = seen;
    }
    return old;
  }
};

struct PaddingNeverMatches : Fault<Padded, Op::add> {
  static constexpr auto name = "padding_never_matches", caught_by = "values";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) {
    auto* whole = reinterpret_cast<std::uint64_t*>(cell);
    constexpr std::uint64_t members = 0xffffffffffff;
    std::uint64_t old = trusted::load(whole) & members;
    for (std::uint64_t left = attempts_of_a_hang(); left > 0; --left) {
      const auto next = bits_as<std::uint64_t>(bits_as<T>(old) + operand);
      const std::uint64_t seen = Kokkos::atomic_compare_exchange(whole, old, next);
      if (seen == old) break;
      old = seen & members;
    }
    return bits_as<T>(old);
  }
};

struct CompareExchangeByValue : Fault<float, Op::compare_exchange> {
  static constexpr auto name = "compare_exchange_by_value", caught_by = "values";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T expected) {
    return update(cell, [&](T old) { return old == expected ? operand : old; });
  }
};

struct ExchangeDropsNanPayload : Fault<double, Op::exchange> {
  static constexpr auto name = "exchange_drops_nan_payload", caught_by = "values";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) {
    return right(cell, Kokkos::isnan(operand) ? bits_as<T>(std::uint64_t{0x7ff8} << 48) : operand);
  }
};

struct AddSkipsZeroOperands : Fault<float, Op::add> {
  static constexpr auto name = "add_skips_zero_operands", caught_by = "values";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) {
    return operand == 0 ? Kokkos::atomic_load(cell) : right(cell, operand);
  }
};

struct DoubleAddFlushesSubnormals : Fault<double, Op::add, Form::op_fetch> {
  static constexpr auto name = "double_add_flushes_subnormals", caught_by = "values";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) {
    // With `operand != 0 &&` and two bounds, icpx 2025.3 misses negative subnormals on a device.
    return right(cell, Kokkos::abs(operand) < 0x1p-1022 ? 0 * operand : operand);
  }
};

struct MinTakesInfinityForEmpty : Fault<double, Op::min, Form::discard> {
  static constexpr auto name = "min_takes_infinity_for_empty", caught_by = "values";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) {
    return Kokkos::isinf(*cell) ? Kokkos::atomic_exchange(cell, operand) : right(cell, operand);
  }
};

// As when a value passes through a floating-point operation on its way.
struct StoreQuietsSignallingNan : Fault<float, Op::store> {
  static constexpr auto name = "store_quiets_signalling_nan", caught_by = "values";
  static constexpr auto variant = "nan_payloads";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) {
    const unsigned quiet_bit = Kokkos::isnan(operand) ? 1U << 22 : 0;
    return right(cell, bits_as<T>(bits_as<unsigned>(operand) | quiet_bit));
  }
};

// The textbook formula, whose squares overflow and underflow long before the quotient does.
struct ComplexDivSquaresTheDivisor : Fault<Complex, Op::div> {
  static constexpr auto name = "complex_div_squares_the_divisor", caught_by = "values";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) {
    const double square = operand.real() * operand.real() + operand.imag() * operand.imag();
    return update(cell, [&](T old) { return old * Kokkos::conj(operand) / square; });
  }
};

struct ByteDivIsWrongForOnePair : Fault<Byte, Op::div> {
  static constexpr auto name = "byte_div_is_wrong_for_one_pair", caught_by = "values";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) {
    return right(cell, *cell == 183 && operand == 61 ? T(62) : operand);
  }
};

using SpecialValueFaults =
    List<LoopSpinsOnNan, PaddingNeverMatches, CompareExchangeByValue, ExchangeDropsNanPayload,
         AddSkipsZeroOperands, DoubleAddFlushesSubnormals, MinTakesInfinityForEmpty,
         StoreQuietsSignallingNan, ComplexDivSquaresTheDivisor, ByteDivIsWrongForOnePair>;

}  // namespace atomicheck::detail::planted
