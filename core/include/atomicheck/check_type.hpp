// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <string>
#include <vector>

#include "atomicheck/type_options.hpp"
#include "atomicheck/type_report.hpp"
#include "atomicheck/user/prepare_type.hpp"

namespace atomicheck {

// Checks every Kokkos atomic that T's operators allow: its values, and its atomicity in races.
// Where T has an overload of its own, such as atomic_add(T*, T), that one is checked.
// Kokkos must be initialised. Give at least two different samples, each of them a valid operand of
// all those operators. Throws a std::invalid_argument for too few samples or a bad option.
template <class T, class ExecutionSpace = Kokkos::DefaultExecutionSpace>
TypeReport check_type(const std::vector<T>& samples, const TypeOptions& options = {}) {
  if constexpr (detail::require_checkable<T>()) {
    return detail::check_prepared(detail::prepare_type<T, ExecutionSpace>(samples), options);
  } else {
    return TypeReport(nullptr);
  }
}

}  // namespace atomicheck
