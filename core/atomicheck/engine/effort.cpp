// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/engine/effort.hpp"

#include <algorithm>

namespace atomicheck::detail {

Effort scaled(Effort effort, Workload workload) {
  const auto scale = [&](double time, int cases_divisor, int evidence_divisor) {
    effort.race_time *= time;
    effort.random_cases /= cases_divisor;
    effort.evidence = std::max(effort.evidence / evidence_divisor, 1);
  };
  switch (workload) {
    case Workload::one_of_many:
      scale(1.0 / 6, 16, 1);
      effort.byte_pairs = false;
      break;
    case Workload::tearing: scale(1, 1, 5); break;
    case Workload::volume: scale(5, 1, effort.evidence); break;
    case Workload::litmus:
      effort.race_time = effort.litmus_time;
      effort.evidence = 1;
      break;
    case Workload::host_kernel: scale(4, 1, 2); break;
    case Workload::device_kernel: scale(4, 1, 25); break;
  }
  return effort;
}

}  // namespace atomicheck::detail
