// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "atomicheck/model/call.hpp"
#include "atomicheck/model/type_model.hpp"

namespace atomicheck::detail {

// How closely a correct implementation must follow the model on one input.
enum class Promise {
  undefined,  // plain C++ leaves it undefined, so no check may feed it
  none,       // defined, but Kokkos allows several answers: to be observed, never judged
  any_nan,    // by bits, except that a NaN matches any NaN
  bounded,    // a complex product or quotient, within complex_error_bound
  exact,      // by bits
};

// In units of the component's epsilon, relative to the modulus of the true result. Fused
// multiply-adds, x87 registers and Kokkos's scaling of the divisor each round in their own way.
inline constexpr int complex_error_bound = 8;

// Finite, no negative zero, and too large for a difference of two such to be subnormal.
bool is_ordinary(const Component& component, long double number);

Promise promise_for(const TypeModel& type, Op op, const Value& cell, const Value& operand);

// Whether `got` is acceptable where the model computes `want` from `cell` and `operand`.
bool keeps_promise(const TypeModel& type, Op op, const Value& cell, const Value& operand,
                   const Value& want, const Value& got);

}  // namespace atomicheck::detail
