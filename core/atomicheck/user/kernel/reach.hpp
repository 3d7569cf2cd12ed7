// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Finds the Views that a functor holds and that were not listed as outputs.

#include <vector>

#include "atomicheck/user/kernel/prepared_kernel.hpp"

namespace atomicheck::detail {

struct Reach {
  // Those in the functor, and those in the cells of other Views.
  std::vector<Output> unlisted;
  // Into a device's memory, but into none of these and no output.
  bool has_loose_pointer = false;
};

Reach reach_of(const PreparedKernel& kernel);

}  // namespace atomicheck::detail
