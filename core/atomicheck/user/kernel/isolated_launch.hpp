// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What check_kernel asks of the race checker: one launch, in a child process.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "atomicheck/user/kernel/iteration_order.hpp"

namespace atomicheck::race {

struct IsolatedLaunch {
  struct Cells {
    std::span<std::byte> bytes;
    std::size_t cell_size;
  };
  struct Copy {
    std::span<std::byte> from;  // in the child, after the launch
    std::byte* to;              // in the caller
  };

  std::function<void()> launch;
  double seconds = 0;
  bool any_team_size = false;
  // With an order of its own, the launch only computes, and has no findings.
  std::optional<detail::IterationOrder> order;
  std::vector<Cells> counted;  // among which the hottest are sought
  std::vector<Copy> copies;    // made if it finishes
};

struct IsolatedResult {
  enum class End : std::uint8_t { finished, out_of_time, stuck, crashed, not_checked };
  struct Finding {
    std::string rule;
    std::string text;
  };
  struct HotCell {
    std::int64_t iterations;
    const std::byte* cell;
  };

  End end = End::not_checked;
  std::string why;  // of a crash, or that it was not checked
  std::int64_t iterations = 0;
  std::uint64_t writes = 0;
  std::vector<Finding> findings;
  std::vector<HotCell> hottest;
};

// In the library of atomicheck::race_check.
__attribute__((visibility("default"))) IsolatedResult run_isolated(const IsolatedLaunch& request);

}  // namespace atomicheck::race
