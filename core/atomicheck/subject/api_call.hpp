// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <string>
#include <type_traits>
#include <vector>

#include "atomicheck/model/call.hpp"
#include "atomicheck/model/type_model.hpp"

namespace atomicheck::detail {

// A call that a subject has, or should have, for a type. Subjects state these, because they cannot
// be detected: `requires { Kokkos::atomic_fetch_or(pointer_to_double, 1.0); }` is true.
struct ApiCall {
  Call call;
  std::string name;  // in check ids
  // As a user would write it. $1 stands for the operand and $2 for the expected value.
  std::string spelling;
  std::string skip_reason;
};

// The bytes of a subject, as untemplated code carries them to a kernel.
struct SubjectParameters {
  std::byte bytes[8] = {};

  template <class S>
  static SubjectParameters of([[maybe_unused]] const S& subject) {
    static_assert(sizeof(S) <= sizeof bytes);
    SubjectParameters parameters;
    if constexpr (!std::is_empty_v<S>) __builtin_memcpy(parameters.bytes, &subject, sizeof(S));
    return parameters;
  }

  template <class S>
  ATOMICHECK_PORTABLE S as() const {
    S subject{};
    if constexpr (!std::is_empty_v<S>)
      __builtin_memcpy(static_cast<void*>(&subject), bytes, sizeof(S));
    return subject;
  }
};

// All that untemplated code knows of a subject on one type.
struct SubjectModel {
  std::string name;
  std::vector<ApiCall> api;
  SubjectParameters parameters = {};

  // Null if the subject lacks the call, or must skip it.
  const ApiCall* find(Call call) const;
};

// Kokkos's and desul's free function for the call. `tail` follows the arguments.
ApiCall function_call(Call call, const std::string& prefix, const std::string& tail = {});

}  // namespace atomicheck::detail
