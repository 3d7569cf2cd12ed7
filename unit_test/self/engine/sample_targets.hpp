// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <string_view>
#include <vector>

#include "atomicheck/engine/target.hpp"

namespace atomicheck::detail {

// Kokkos's calls on a few types of each kind, with a model and no kernels.
const std::vector<Target>& sample_targets();
const TypeModel& sample_type(std::string_view name);

}  // namespace atomicheck::detail
