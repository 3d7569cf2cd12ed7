// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "atomicheck/engine/script.hpp"

namespace atomicheck::detail {

// One thread's calls on one cell, in program order.
using ThreadCalls = std::vector<Invocation>;

// The search is that of Wing and Gong, "Testing and Verifying Concurrent Objects", JPDC 17, 1993.
// For every interleaving of the parts, the sum that an expectation computes from the returned
// values, part by part, and the final value. Nothing if some interleaving meets a result that is
// not exact.
std::optional<std::vector<std::uint64_t>> sums_of_linearizations(
    const TypeModel& type, const Value& first, std::span<const ThreadCalls> parts);

}  // namespace atomicheck::detail
