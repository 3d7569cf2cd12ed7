// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Which rows of costs there are, and which of them run by default.

#include <string>
#include <vector>

#include "atomicheck/bench/row.hpp"
#include "atomicheck/model/call.hpp"

namespace atomicheck::detail::bench {

struct CostShape {
  Call call{};
  bool uses_result = true;
  bool shared = true;
  bool replaces = false;  // min and max: whether the operands keep improving
  int threads = 0;        // 0: all
};

// The rows of one kernel.
struct CostKernel {
  std::string space;
  int concurrency;
  bool is_lock_free_on_gpu;
  std::string subject;
  std::string type;
  std::vector<Call> calls;
  Work (*prepare)(CostShape, std::int64_t);
};

void add_cost_rows(Rows& rows, const CostKernel& kernel);

}  // namespace atomicheck::detail::bench
