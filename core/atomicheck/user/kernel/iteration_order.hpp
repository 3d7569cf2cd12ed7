// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>

#include "atomicheck/model/portable.hpp"

namespace atomicheck::detail {

// An order of `count` iterations from `first`. The stride has no factor in common with the count.
// An iteration is an index, a point or a team, numbered from 0.
struct IterationOrder {
  std::int64_t first = 0;
  std::int64_t count = 0;
  std::int64_t offset = 0;
  std::int64_t stride = 1;
  bool reversed = false;

  ATOMICHECK_PORTABLE std::int64_t operator[](std::int64_t position) const {
    return first + (offset + (reversed ? count - 1 - position : position) * stride) % count;
  }
};

}  // namespace atomicheck::detail
