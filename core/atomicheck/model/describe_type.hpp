// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstring>
#include <limits>
#include <string>
#include <type_traits>
#include <utility>

#include "atomicheck/model/arithmetic.hpp"
#include "atomicheck/model/type_model.hpp"
#include "atomicheck/model/types.hpp"

namespace atomicheck::detail {

template <class Scalar>
Component describe_component() {
  Component component;
  component.size = sizeof(Scalar);
  component.is_real = is_real<Scalar>;
  component.is_signed = is_real<Scalar> || is_signed<Scalar>;
  component.digits = component.bits() - (component.is_signed ? 1 : 0);
  if constexpr (is_real<Scalar>) {
    using Builtin = std::conditional_t<is_half<Scalar>, float, Scalar>;
    component.digits = std::numeric_limits<Builtin>::digits;
    component.max_exponent = std::numeric_limits<Builtin>::max_exponent;
    component.read_real = [](const void* from) -> long double {
      return static_cast<Builtin>(object_at<Scalar>(from));
    };
    component.write_real = [](void* to, long double number) {
      const auto scalar = Scalar(static_cast<Builtin>(number));
      std::memcpy(to, static_cast<const void*>(&scalar), value_size<Scalar>);
    };
  }
  if constexpr (is_half<Scalar>) {
    component.digits = std::is_same_v<Scalar, Half> ? 11 : 8;
    component.max_exponent = std::is_same_v<Scalar, Half> ? 16 : 128;
  }
  return component;
}

template <class T, int... ops>
constexpr std::array<bool, op_count> operations_of(std::integer_sequence<int, ops...> /*ops*/) {
  return {has_op<static_cast<Op>(ops), T>...};
}

template <class T>
TypeModel describe_type(std::string name) {
  TypeModel type;
  type.name = std::move(name);
  type.kind = Components<T>::kind;
  type.size = sizeof(T);
  type.alignment = alignof(T);
  type.components = Components<T>::count;
  type.component = describe_component<typename Components<T>::Scalar>();
  std::memset(static_cast<void*>(&type.value_bits), 0xff, value_size<T>);
  type.operations = operations_of<T>(std::make_integer_sequence<int, op_count>());
  // Intel's compiler starts from -fp-model=fast, which only the last of these macros betrays.
#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__ || defined(__NO_SIGNED_ZEROS__) || \
    defined(__RECIPROCAL_MATH__) || (defined(__INTEL_LLVM_COMPILER) && defined(__NO_MATH_ERRNO__))
  type.relaxed_maths = true;
#endif
  type.write_next = [](Op op, const void* cell, const void* operand, const void* expected,
                       void* to) {
    const T next =
        next_value(op, object_at<T>(cell), object_at<T>(operand), object_at<T>(expected));
    std::memcpy(to, static_cast<const void*>(&next), sizeof(T));
  };
  return type;
}

}  // namespace atomicheck::detail
