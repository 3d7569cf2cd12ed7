// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/model/promise.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>

namespace atomicheck::detail {
namespace {

using Complex = std::complex<long double>;

bool overflows(const Component& component, Op op, WidestSigned a, WidestSigned b) {
  WidestSigned result = 0;
  bool past_widest = false;
  switch (op) {
    case Op::add: past_widest = __builtin_add_overflow(a, b, &result); break;
    case Op::sub: past_widest = __builtin_sub_overflow(a, b, &result); break;
    case Op::inc: past_widest = __builtin_add_overflow(a, 1, &result); break;
    case Op::dec: past_widest = __builtin_sub_overflow(a, 1, &result); break;
    case Op::mul: past_widest = __builtin_mul_overflow(a, b, &result); break;
    case Op::div:
    case Op::mod: past_widest = b == -1 && __builtin_sub_overflow(0, a, &result); break;
    default: break;
  }
  const int digits = std::max(component.digits, 31);  // narrow operands are promoted to int
  const WidestSigned sign = result >> digits;
  return past_widest || (sign != 0 && sign != -1);
}

Promise integer_promise(const Component& component, Op op, WidestUnsigned a, WidestUnsigned b) {
  const bool computed_signed = component.is_signed || component.size < int{sizeof(int)};
  const bool undefined = ((op == Op::div || op == Op::mod) && b == 0) ||
                         (is_shift(op) && b >= static_cast<unsigned>(component.bits())) ||
                         (computed_signed && overflows(component, op, static_cast<WidestSigned>(a),
                                                       static_cast<WidestSigned>(b)));
  return undefined ? Promise::undefined : Promise::exact;
}

bool is_subnormal_float(long double number) { return number != 0 && std::abs(number) < 0x1p-126L; }

Promise real_promise(const Component& component, Op op, long double a, long double b,
                     long double result) {
  if (op == Op::div && b == 0) return Promise::undefined;
  if (op == Op::min || op == Op::max) {
    const bool zeros_differ = a == b && std::signbit(a) != std::signbit(b);
    return std::isnan(a) || std::isnan(b) || zeros_differ ? Promise::none : Promise::exact;
  }
  // GPUs flush subnormals in their native float add.
  if (is_additive(op) && component.size == 4 &&
      (is_subnormal_float(a) || is_subnormal_float(b) || is_subnormal_float(result))) {
    return Promise::none;
  }
  return std::isnan(result) ? Promise::any_nan : Promise::exact;
}

bool scales_exactly(long double part) {
  int exponent = 0;
  return part == 0 || std::abs(std::frexp(static_cast<double>(part), &exponent)) == 0.5;
}

// What is left of a promise where the compiler may assume away the special cases.
bool survives_relaxed_maths(const Component& component, Op op, long double a, long double b,
                            long double result) {
  const bool zero_has_any_sign = result == 0 && (op == Op::mul || op == Op::div);
  return is_ordinary(component, result) && !zero_has_any_sign && is_ordinary(component, a) &&
         is_ordinary(component, b) &&
         (op != Op::div || (scales_exactly(b) && is_ordinary(component, 1 / b)));
}

// Of two values that are equivalent and yet differ, min and max may keep either.
Promise user_promise(const TypeModel& type, Op op, const Value& a, const Value& b) {
  if (op != Op::min && op != Op::max) return Promise::exact;
  const Call call{op, Form::discard};
  return type.same(type.effect(call, a, b, {}).stored, type.effect(call, b, a, {}).stored)
             ? Promise::exact
             : Promise::none;
}

Complex complex_of(const TypeModel& type, const Value& value) {
  return {type.real(value, 0), type.real(value, 1)};
}

// Far enough from overflow and underflow that no formula for a product or quotient meets them.
bool is_moderate(long double part) {
  return part == 0 || (std::abs(part) > 0x1p-30L && std::abs(part) < 0x1p30L);
}

// No part overflows or is subnormal in a sum of a few terms of this size.
bool is_in_range(const Component& component, Complex number) {
  const long double modulus = std::abs(number);
  return std::isfinite(modulus) && modulus < std::ldexp(1.0L, component.max_exponent - 2) &&
         modulus > std::ldexp(1.0L, 4 - component.max_exponent + component.digits);
}

// Near overflow and underflow the bound holds while the operands and the result are in range.
// Only a wider type can tell the right result there.
Promise extreme_promise(const TypeModel& type, Op op, Complex a, Complex b) {
  const Component& component = type.component;
  const bool holds = !type.relaxed_maths &&
                     std::numeric_limits<long double>::max_exponent > 2 * component.max_exponent &&
                     is_in_range(component, a) && is_in_range(component, b) &&
                     is_in_range(component, op == Op::mul ? a * b : a / b);
  return holds ? Promise::bounded : Promise::none;
}

Promise complex_promise(const TypeModel& type, Op op, Complex a, Complex b, Complex result) {
  if (op == Op::div && b == Complex{}) return Promise::undefined;
  for (const long double part : {a.real(), a.imag(), b.real(), b.imag()}) {
    if (!is_moderate(part)) return extreme_promise(type, op, a, b);
  }
  // Scaling by powers of two leaves at most one rounding, which every formula does alike. The sign
  // of a zero part does depend on the formula.
  const bool on_an_axis = b.real() == 0 || b.imag() == 0;
  const bool exact = scales_exactly(b.real()) && scales_exactly(b.imag()) &&
                     (op == Op::mul || on_an_axis) && result.real() != 0 && result.imag() != 0;
  return exact ? Promise::exact : Promise::bounded;
}

bool within_bound(const TypeModel& type, Op op, Complex a, Complex b, Complex got) {
  const Complex want = op == Op::mul ? a * b : a / b;
  const long double epsilon = std::ldexp(1.0L, 1 - type.component.digits);
  return std::abs(got - want) <= complex_error_bound * epsilon * std::abs(want);
}

bool same_but_for_nans(const TypeModel& type, const Value& want, Value got) {
  for (int component = 0; component < type.components; ++component) {
    if (std::isnan(type.real(want, component)) && std::isnan(type.real(got, component))) {
      const int offset = component * type.component.size;
      std::copy_n(&want.bytes(type.size)[offset], type.component.size,
                  &got.writable(type.size)[offset]);
    }
  }
  return type.same(want, got);
}

}  // namespace

bool is_ordinary(const Component& component, long double number) {
  if (number == 0) return !std::signbit(number);
  return std::isfinite(number) &&
         std::abs(number) >= std::ldexp(1.0L, 2 - component.max_exponent + component.digits);
}

Promise promise_for(const TypeModel& type, Op op, const Value& cell, const Value& operand) {
  if (!is_update(op)) return Promise::exact;
  if (type.kind == Kind::user) return user_promise(type, op, cell, operand);
  Promise weakest = Promise::exact;
  if (!type.component.is_real) {
    for (int component = 0; component < type.components; ++component) {
      weakest = std::min(weakest, integer_promise(type.component, op, type.integer(cell, component),
                                                  type.integer(operand, component)));
    }
    return weakest;
  }
  const Value result = type.effect({op, Form::discard}, cell, operand, {}).stored;
  if (type.kind == Kind::complex && !is_additive(op)) {
    return complex_promise(type, op, complex_of(type, cell), complex_of(type, operand),
                           complex_of(type, result));
  }
  for (int component = 0; component < type.components; ++component) {
    if (type.relaxed_maths &&
        !survives_relaxed_maths(type.component, op, type.real(cell, component),
                                type.real(operand, component), type.real(result, component))) {
      return Promise::undefined;
    }
    weakest = std::min(weakest,
                       real_promise(type.component, op, type.real(cell, component),
                                    type.real(operand, component), type.real(result, component)));
  }
  return weakest;
}

bool keeps_promise(const TypeModel& type, Op op, const Value& cell, const Value& operand,
                   const Value& want, const Value& got) {
  if (type.same(want, got)) return true;
  switch (promise_for(type, op, cell, operand)) {
    case Promise::any_nan: return same_but_for_nans(type, want, got);
    case Promise::bounded:
      return within_bound(type, op, complex_of(type, cell), complex_of(type, operand),
                          complex_of(type, got));
    default: return false;
  }
}

}  // namespace atomicheck::detail
