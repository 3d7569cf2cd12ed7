// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// A subject is a way to make atomic calls: Kokkos's functions, an atomic View, desul, a vendor's
// own, or one that is wrong on purpose. Every check is written once, for any subject.

#include <Kokkos_Core.hpp>
#include <concepts>
#include <type_traits>
#include <vector>

#include "atomicheck/model/types.hpp"
#include "atomicheck/subject/api_call.hpp"

namespace atomicheck::detail {

// The members of an object of the class are its parameters, such as a memory order. Kernels get
// their bytes.
template <class S, class T>
concept Subject = std::is_trivially_copyable_v<S> && sizeof(S) <= sizeof(SubjectParameters) &&
                  requires(const S subject, const TypeModel& type, Call call, T* cell,
                           const T& value) {
  // In check ids.
  { S::name } -> std::convertible_to<const char*>;
  // The calls to check on the type.
  { subject.api(type) } -> std::same_as<std::vector<ApiCall>>;
  // Makes one of those, or an exchange, by which races give a cell a fresh value. The last two
  // arguments are the operand and the expected value. A call with no result returns any value.
  { subject.apply(call, cell, value, value) } -> std::same_as<T>;
};

// A call that is in a subject's API but not wired must never look like a pass.
template <class T>
KOKKOS_INLINE_FUNCTION T no_such_call(const T& operand) {
  Kokkos::abort("atomicheck: the subject has no such call");
  return operand;
}

}  // namespace atomicheck::detail
