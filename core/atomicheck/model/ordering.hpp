// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>

#include "atomicheck/model/call.hpp"

namespace atomicheck::detail {

// desul's memory orders and scopes, as values.
enum class Order : std::uint8_t { relaxed, acquire, release, acq_rel, seq_cst };
enum class Scope : std::uint8_t { caller, core, device, node, system };

inline constexpr int order_count = 5;
inline constexpr int scope_count = 5;
inline constexpr int ordering_count = order_count * scope_count;

struct Ordering {
  Order order = Order::relaxed;
  Scope scope = Scope::device;

  // Numbers all pairs from 0, for templates.
  ATOMICHECK_PORTABLE constexpr int number() const {
    return static_cast<int>(order) * scope_count + static_cast<int>(scope);
  }
  ATOMICHECK_PORTABLE static constexpr Ordering of(int number) {
    return {static_cast<Order>(number / scope_count), static_cast<Scope>(number % scope_count)};
  }
};

ATOMICHECK_PORTABLE constexpr bool is_valid_for(Op op, Order order) {
  if (op == Op::load) return order != Order::release && order != Order::acq_rel;
  if (op == Op::store) return order != Order::acquire && order != Order::acq_rel;
  return true;
}

constexpr const char* name_of(Order order) {
  constexpr const char* names[] = {"relaxed", "acquire", "release", "acq_rel", "seq_cst"};
  return names[static_cast<int>(order)];
}

constexpr const char* name_of(Scope scope) {
  constexpr const char* names[] = {"caller", "core", "device", "node", "system"};
  return names[static_cast<int>(scope)];
}

}  // namespace atomicheck::detail
