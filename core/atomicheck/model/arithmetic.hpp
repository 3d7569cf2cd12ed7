// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What every call must do. Calls no atomic and none of Kokkos's arithmetic, and is defined for
// every input, since a negative control can hand it anything.

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "atomicheck/model/call.hpp"
#include "atomicheck/model/types.hpp"

namespace atomicheck::detail {

template <class T>
KOKKOS_FUNCTION bool same_bits(const T& a, const T& b) {
  const auto* left = reinterpret_cast<const unsigned char*>(&a);
  const auto* right = reinterpret_cast<const unsigned char*>(&b);
  bool same = true;
  for (int i = 0; i < value_size<T>; ++i) same = same && left[i] == right[i];
  return same;
}

template <class T>
KOKKOS_FUNCTION T object_at(const void* bytes) {
  T object;
  memcpy(static_cast<void*>(&object), bytes, sizeof(T));
  return object;
}

// An operation that lacks its formula must never be taken for another.
inline ATOMICHECK_OUT_OF_LINE void no_formula() {
  Kokkos::abort("atomicheck: the model has no formula for this operation on this kind of type");
}

template <class Number>
KOKKOS_FUNCTION Number ordered_result(Op op, Number a, Number b) {
  switch (op) {
    case Op::min: return b < a ? b : a;
    case Op::max: return b > a ? b : a;
    case Op::equal: return Number(a == b);
    case Op::not_equal: return Number(a != b);
    case Op::less: return Number(a < b);
    case Op::less_equal: return Number(a <= b);
    case Op::greater: return Number(a > b);
    case Op::greater_equal: return Number(a >= b);
    default: no_formula(); return a;
  }
}

template <class Integer>
KOKKOS_FUNCTION Integer integer_result(Op op, Integer a, Integer b) {
  using Wrapping = std::conditional_t<(sizeof(Integer) > 8), WidestUnsigned, unsigned long long>;
  const auto x = static_cast<Wrapping>(+a);
  const auto y = static_cast<Wrapping>(+b);
  const auto shift = static_cast<int>(y % (sizeof(Integer) * 8));
  const bool divides_safely = y != 0 && !(is_signed<Integer> && ~y == 0);
  switch (op) {
    case Op::add: return Integer(x + y);
    case Op::sub: return Integer(x - y);
    case Op::mul: return Integer(x * y);
    case Op::div: return divides_safely ? Integer(a / b) : Integer(x * y);
    case Op::mod: return divides_safely ? Integer(a % b) : Integer(0);
    case Op::bit_and: return Integer(x & y);
    case Op::bit_or: return Integer(x | y);
    case Op::bit_xor: return Integer(x ^ y);
    case Op::nand: return Integer(~x | ~y);
    case Op::lshift: return Integer(x << shift);
    case Op::rshift: return Integer(a >> shift);
    case Op::inc: return Integer(x + 1);
    case Op::dec: return Integer(x - 1);
    case Op::inc_mod: return a < b ? Integer(x + 1) : Integer(0);
    case Op::dec_mod: return x != 0 && a <= b ? Integer(x - 1) : b;
    case Op::logical_and: return Integer(x != 0 && y != 0);
    case Op::logical_or: return Integer(x != 0 || y != 0);
    case Op::logical_not: return Integer(x == 0);
    case Op::complement: return Integer(~x);
    default: return ordered_result(op, a, b);
  }
}

// x87 keeps a quotient in 64 bits of precision until it is stored, and a reference that is still in
// its register differs from the cell in half of all cases.
template <class Real>
KOKKOS_FUNCTION Real rounded(Real number) {
#if defined(__FLT_EVAL_METHOD__) && __FLT_EVAL_METHOD__ != 0
  const volatile Real stored = number;
  return stored;
#else
  return number;
#endif
}

template <class Real>
KOKKOS_FUNCTION Real real_result(Op op, Real a, Real b) {
  switch (op) {
    case Op::add: return rounded<Real>(a + b);
    case Op::sub: return rounded<Real>(a - b);
    case Op::mul: return rounded<Real>(a * b);
    case Op::div: return rounded<Real>(a / b);
    case Op::inc: return rounded<Real>(a + 1);
    case Op::dec: return rounded<Real>(a - 1);
    default: return ordered_result(op, a, b);
  }
}

// On the host, SYCL's conversion to half_t truncates a float below 2^-13. So it is rounded first.
template <class T>
KOKKOS_FUNCTION T nearest_half(float number) {
#ifdef KOKKOS_ENABLE_SYCL
  if constexpr (std::is_same_v<T, Half>) {
    if (number > -0x1p-13F && number < 0x1p-13F) {
      KOKKOS_IF_ON_HOST((return T(__builtin_rintf(number * 0x1p24F) * 0x1p-24F);))
    }
  }
#endif
  return T(number);
}

template <class Real>
KOKKOS_FUNCTION Kokkos::complex<Real> complex_quotient(Real a, Real b, Real c, Real d) {
  // Scaled only where the squares could leave the range, so that other quotients stay exact.
  const Real size = (c < 0 ? -c : c) + (d < 0 ? -d : d);
  const Real scale = size > Real(0x1p32) || size < Real(0x1p-32) ? size : 1;
  const Real e = c / scale;
  const Real f = d / scale;
  return {(a / scale * e + b / scale * f) / (e * e + f * f),
          (b / scale * e - a / scale * f) / (e * e + f * f)};
}

template <class Real>
KOKKOS_FUNCTION Kokkos::complex<Real> complex_result(Op op, Real a, Real b, Real c, Real d) {
  switch (op) {
    case Op::add: return {a + c, b + d};
    case Op::sub: return {a - c, b - d};
    case Op::inc: return {a + 1, b + 0};
    case Op::dec: return {a - 1, b - 0};
    case Op::mul: return {a * c - b * d, a * d + b * c};
    case Op::div: return complex_quotient(a, b, c, d);
    default: no_formula(); return {a, b};
  }
}

#define ATOMICHECK_BY_OPERATOR(OP, RESULT) \
  if constexpr (has_op<Op::OP, T>) {       \
    if (op == Op::OP) return RESULT;       \
  }

// A user's type is its own model.
template <class T>
KOKKOS_FUNCTION T user_result([[maybe_unused]] Op op, const T& a, [[maybe_unused]] const T& b) {
  ATOMICHECK_BY_OPERATOR(add, a + b)
  ATOMICHECK_BY_OPERATOR(sub, a - b)
  ATOMICHECK_BY_OPERATOR(mul, a * b)
  ATOMICHECK_BY_OPERATOR(div, a / b)
  ATOMICHECK_BY_OPERATOR(bit_and, a & b)
  ATOMICHECK_BY_OPERATOR(bit_or, a | b)
  ATOMICHECK_BY_OPERATOR(bit_xor, a ^ b)
  ATOMICHECK_BY_OPERATOR(min, b < a ? b : a)
  ATOMICHECK_BY_OPERATOR(max, b > a ? b : a)
  return a;
}

#undef ATOMICHECK_BY_OPERATOR

template <class T>
KOKKOS_FUNCTION T computed(Op op, const T& cell, [[maybe_unused]] const T& operand) {
  T result = cell;
  if constexpr (is_integer<T>) {
    result = integer_result(op, cell, operand);
  } else if constexpr (is_half<T>) {
    // float has over twice the digits of either 16-bit type, so rounding twice changes nothing.
    result =
        nearest_half<T>(real_result(op, static_cast<float>(cell), static_cast<float>(operand)));
  } else if constexpr (is_real<T>) {
    result = real_result(op, cell, operand);
  } else if constexpr (Components<T>::kind == Kind::complex) {
    result = complex_result(op, cell.real(), cell.imag(), operand.real(), operand.imag());
  } else if constexpr (Components<T>::kind == Kind::user) {
    result = user_result(op, cell, operand);
  } else if constexpr (Components<T>::kind == Kind::record) {
    for (int i = 0; i < Components<T>::count; ++i) {
      result.member[i] = computed(op, cell.member[i], operand.member[i]);
    }
  }
  static_cast<void>(op);
  return result;
}

template <class T>
ATOMICHECK_OUT_OF_LINE T next_value(Op op, const T& cell, const T& operand, const T& expected) {
  switch (op) {
    case Op::load: return cell;
    case Op::store:
    case Op::exchange:
    case Op::copy: return operand;
    case Op::compare_exchange: return same_bits(cell, expected) ? operand : cell;
    default: return computed(op, cell, operand);
  }
}

template <class T>
KOKKOS_FUNCTION Effect<T> effect_of(Call call, const T& cell, const T& operand, const T& expected) {
  return effect_of_form(call.form, cell, next_value(call.op, cell, operand, expected));
}

}  // namespace atomicheck::detail
