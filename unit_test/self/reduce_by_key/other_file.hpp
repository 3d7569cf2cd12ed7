// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

namespace atomicheck::testing {

// Gives 1, with more registers than a thread of a full CUDA team has.
struct OneFromOtherFile {
  int rounds;
  KOKKOS_FUNCTION double operator()(std::int64_t item) const;
};

}  // namespace atomicheck::testing
