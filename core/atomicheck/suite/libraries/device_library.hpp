// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Kernels that each of the two shared libraries holds and launches itself.

#include <Kokkos_Core.hpp>

#include "atomicheck/backend/execution_spaces.hpp"
#include "atomicheck/engine/launch_arguments.hpp"
#include "atomicheck/subject/subject.hpp"
#include "atomicheck/suite/libraries/library.hpp"

namespace atomicheck::detail {

struct AddInLibrary {
  static constexpr const char* name = "libraries";

  LibraryType type;

  static std::vector<ApiCall> api(const TypeModel& /*type*/) {
    return {function_call(fetch_add_call, "Kokkos::atomic_")};
  }

  template <class T>
  KOKKOS_FUNCTION static T apply(Call call, T* cell, const T& operand, const T& /*expected*/) {
    return call.op == Op::add ? Kokkos::atomic_fetch_add(cell, operand)
                              : Kokkos::atomic_exchange(cell, operand);
  }
};

// One side of a race of AddInLibrary.
__attribute__((visibility("default"))) void launch_in_a(const DefaultExecution& instance, int side,
                                                        const LaunchArguments& arguments);
__attribute__((visibility("default"))) void launch_in_b(const DefaultExecution& instance, int side,
                                                        const LaunchArguments& arguments);

}  // namespace atomicheck::detail
