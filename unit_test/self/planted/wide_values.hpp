// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Halves torn, swapped, or forgotten.

#include "unit_test/self/planted/fault.hpp"

namespace atomicheck::detail::planted {

template <class T, Op op>
struct Torn : Fault<T, op> {
  static constexpr auto caught_by = "tearing";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) {
    return Torn::racy(cell, operand, T(), NegativeControl::split);
  }
};

struct ComplexLoadIsTorn : Torn<Complex, Op::load> {
  static constexpr auto name = "complex_load_is_torn";
};

struct ComplexStoreIsTorn : Torn<Complex, Op::store> {
  static constexpr auto name = "complex_store_is_torn";
};

struct LongLongLoadIsTorn : Torn<LongLong, Op::load> {
  static constexpr auto name = "long_long_load_is_torn";
};

struct DoubleStoreIsTorn : Torn<double, Op::store> {
  static constexpr auto name = "double_store_is_torn";
};

struct ComplexAddByParts : Fault<Complex, Op::add> {
  static constexpr auto name = "complex_add_by_parts", caught_by = "tearing";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) {
    auto* parts = reinterpret_cast<double*>(cell);
    const double real = Kokkos::atomic_fetch_add(parts, operand.real());
    return {real, Kokkos::atomic_fetch_add(parts + 1, operand.imag())};
  }
};

struct ExchangeSwapsHalves : Fault<Complex, Op::exchange> {
  static constexpr auto name = "exchange_swaps_halves", caught_by = "values";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) {
    return right(cell, T(operand.imag(), operand.real()));
  }
};

struct OnlyLowHalfCompared : Fault<LongLong, Op::compare_exchange> {
  static constexpr auto name = "only_low_half_compared", caught_by = "values";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T expected) {
    return update(cell, [&](T old) { return int(old) == int(expected) ? operand : old; });
  }
};

struct LastMemberNotStored : Fault<Double4, Op::store> {
  static constexpr auto name = "last_member_not_stored", caught_by = "values";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) {
    operand.member[3] = cell->member[3];
    return right(cell, operand);
  }
};

struct WideExchangeStopsAt64Bytes : Fault<Long32, Op::exchange> {
  static constexpr auto name = "wide_exchange_stops_at_64_bytes", caught_by = "values";
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) {
    for (int i = 8; i < 32; ++i) operand.member[i] = cell->member[i];
    return right(cell, operand);
  }
};

// A misaligned address, which costs a device its context.
struct WordMaskedThroughWiderPointer : Fault<int, Op::bit_and, Form::discard> {
  static constexpr auto name = "word_masked_through_wider_pointer", caught_by = "values";
  static constexpr Where where = on_gpu;
  KOKKOS_FUNCTION static T apply(T* cell, T operand, T /*expected*/) {
    Kokkos::atomic_and(reinterpret_cast<unsigned long long*>(cell),
                       0xffffffff00000000 | unsigned(operand));
    return operand;
  }
};

using WideValueFaults =
    List<ComplexLoadIsTorn, ComplexStoreIsTorn, LongLongLoadIsTorn, DoubleStoreIsTorn,
         ComplexAddByParts, ExchangeSwapsHalves, OnlyLowHalfCompared, LastMemberNotStored,
         WideExchangeStopsAt64Bytes, WordMaskedThroughWiderPointer>;

}  // namespace atomicheck::detail::planted
