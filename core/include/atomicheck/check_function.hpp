// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <string>
#include <type_traits>
#include <vector>

#include "atomicheck/type_options.hpp"
#include "atomicheck/type_report.hpp"
#include "atomicheck/user/prepare_function.hpp"

namespace atomicheck {

// Checks an atomic function of your own, on one thread and in races against itself.
//   atomic(T* cell, T operand)  updates the cell, and returns nothing or the old value.
//   plain(T old, T operand)     returns what the cell must then hold.
// One that returns nothing may update the members one by one. For a device, both must be
// KOKKOS_LAMBDAs or functors. `name` is for the report. The rest is as for check_type.
template <class T, class ExecutionSpace = Kokkos::DefaultExecutionSpace, class Atomic, class Plain>
TypeReport check_function(const std::string& name, Atomic atomic, Plain plain,
                          const std::vector<T>& samples, const TypeOptions& options = {}) {
  constexpr bool updates = detail::is_atomic_function<Atomic, T>();
  constexpr bool computes = std::is_invocable_r_v<T, const Plain&, const T&, const T&>;
  static_assert(updates,
                "atomicheck: the atomic function must take (T* cell, T operand), and return "
                "nothing or the old value");
  static_assert(computes,
                "atomicheck: the plain function must take (T old, T operand), and return the new "
                "value");
  if constexpr (detail::require_checkable<T>() && updates && computes) {
    const detail::OwnFunctions<ExecutionSpace, T, Atomic, Plain> functions(atomic, plain);
    return detail::check_prepared(functions.prepare(name, samples), options);
  } else {
    return TypeReport(nullptr);
  }
}

}  // namespace atomicheck
