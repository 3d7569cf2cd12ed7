// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What both methods for host threads do with an item.

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <functional>
#include <utility>

#include "atomicheck/detail/reduce_by_key/items.hpp"

namespace atomicheck::detail::keyed {

// One kernel serves every type, which saves compile time.
template <class Execution>
void on_each_thread(const Execution& exec, int threads, const std::function<void(int)>& body) {
  if (threads == 1) return body(0);
  Kokkos::parallel_for("atomicheck::reduce_by_key",
                       Kokkos::RangePolicy<Execution>(exec, 0, threads, Kokkos::ChunkSize(1)),
                       [&body](int thread) { body(thread); });
  exec.fence("atomicheck::reduce_by_key: between its steps");
}

template <class Body, int... I>
void unrolled(std::integer_sequence<int, I...> /*steps*/, const Body& body) {
  (body(I), ...);
}

// All loads come first, since the compiler cannot know that no store changes them.
template <class Op, class Items, class SlotAt, int... I>
void join_components([[maybe_unused]] const Op& op, const Items& items, Index item, int first,
                     std::integer_sequence<int, I...> components, const SlotAt& slot_at) {
  const typename Items::Loaded loaded[] = {items.load(item, first + I)...};
  unrolled(components, [&](int i) {
    if constexpr (Items::pieces == 1) {
      op.join(slot_at(first + i), static_cast<typename Items::Value>(loaded[i]));
    } else {
      items.format.add(loaded[i], &slot_at((first + i) * items.format.slots()));
    }
  });
}

// Joins one item into the cell whose slots `slot_at` returns.
template <class Op, class Items, class SlotAt>
void join_item(const Op& op, const Items& items, Index item, const SlotAt& slot_at) {
  if constexpr (Items::fixed_components != 0) {
    join_components(op, items, item, 0, std::make_integer_sequence<int, Items::fixed_components>(),
                    slot_at);
  } else if (Items::pieces == 1 && items.components() == 3) {
    join_components(op, items, item, 0, std::make_integer_sequence<int, 3>(), slot_at);
  } else {
    for (int component = 0; component < items.components(); ++component)
      join_components(op, items, item, component, std::make_integer_sequence<int, 1>(), slot_at);
  }
}

// Only a reproducible sum may take the cells a part at a time.
template <class Items>
typename Items::Key cell_of(const Items& items, Index item) {
  return Items::pieces == 1 ? items.key(item) : items.key(item) - items.first_cell;
}

// False for a key out of range, and for a cell of another part.
template <class Items>
bool find_cell(const Items& items, Index item, Index cell_count, std::size_t& cell) {
  const std::uint64_t place = cell_of(items, item);
  cell = static_cast<std::size_t>(place);
  if constexpr (Items::pieces == 1 && !Items::checks_keys) return true;
  return __builtin_expect(place < static_cast<std::uint64_t>(cell_count), 1) != 0;
}

}  // namespace atomicheck::detail::keyed
