#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "../script.hpp"

namespace atomicheck::detail {

// One thread's calls on one cell, in program order.
using Part = std::vector<Move>;

// For every interleaving of the parts, the sum that a claim computes from the returned values, part
// by part, and the final value. Nothing if some interleaving meets a result that is not exact.
std::optional<std::vector<std::uint64_t>> sums_of_all_orders(const TypeModel& type,
                                                             const Value& first,
                                                             std::span<const Part> parts);

}  // namespace atomicheck::detail
