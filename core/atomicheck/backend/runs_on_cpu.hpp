// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <climits>

#include "atomicheck/backend/backend.hpp"
#include "atomicheck/backend/execution_spaces.hpp"

namespace atomicheck::detail {

// A host's space, or SYCL's CPU device. Needs Kokkos to be running.
template <class Execution>
bool runs_on_cpu() {
  return runs_on_host<Execution> || DeviceBackend::teams_at_once() != INT_MAX;
}

}  // namespace atomicheck::detail
