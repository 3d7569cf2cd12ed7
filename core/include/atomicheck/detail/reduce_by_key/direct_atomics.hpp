// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The kernel for devices where bins would not pay: atomics on the cells, one for each run of equal
// keys.

#include <Kokkos_Core.hpp>

#include "atomicheck/detail/reduce_by_key/join_atomically.hpp"
#include "atomicheck/detail/reduce_by_key/key_range.hpp"

namespace atomicheck::detail::keyed {

template <class Op, class Items, class Target>
struct DirectAtomics {
  using Value = typename Items::Value;
  using Key = typename Items::Key;
  static constexpr bool is_of_extremes = is_extreme<Op> && std::is_arithmetic_v<Value>;
  // Each thread has so many loads in flight.
  static constexpr int unroll = 4;

  Op op;
  Items items;
  Target cells;
  int stretch;       // one item for each thread, or `unroll`
  bool looks_first;  // at the cell, for an extreme. A floating one must, to leave a NaN there.

  // Each thread takes `count` items, which lie a team apart. Returns the largest key.
  template <int count, class Team>
  KOKKOS_FORCEINLINE_FUNCTION Key join_items(Index first, bool is_active) const {
    Key keys[count];
    Key largest = 0;
    for (int i = 0; i < count; ++i) {
      keys[i] = items.key(first + i * portable_team_size);
      largest = keys[i] > largest ? +keys[i] : +largest;
    }
    for (int component = 0; component < items.components(); ++component) {
      Value values[count];
      [[maybe_unused]] Value held[count];
      for (int i = 0; i < count; ++i) {
        values[i] = static_cast<Value>(items.load(first + i * portable_team_size, component));
        if constexpr (is_of_extremes) {
          held[i] = looks_first && items.is_in_range(keys[i])
                        ? Team::load_earlier_value(&cells(keys[i], component))
                        : identity_of<Value>(op);
        }
      }
      ATOMICHECK_UNROLL
      for (int i = 0; i < count; ++i) {
        Value run = is_active ? total_of(op, values[i]) : identity_of<Value>(op);
        if (!Team::merge_runs(op, keys[i], run, 1) || !is_active || !items.is_in_range(keys[i]))
          continue;
        Value* cell = &cells(keys[i], component);
        if constexpr (is_of_extremes) {
          if (Op::beats(run, held[i])) keep_extreme<Team, Op>(cell, run, InMemory());
        } else {
          join_atomically<Team>(op, cell, run, nullptr, InMemory());
        }
      }
    }
    return largest;
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    const Index begin = Index{team.league_rank()} * stretch;
    const auto count = static_cast<int>(Kokkos::min<Index>(stretch, items.count - begin));
    Key largest = 0;
    if (count == unroll * portable_team_size) {
      largest = join_items<unroll, Team>(begin + team.rank(), true);
    } else {
      for (int place = team.rank(); place - team.rank() < count; place += portable_team_size) {
        const Key key = join_items<1, Team>(begin + (place < count ? place : 0), place < count);
        largest = key > largest ? +key : +largest;
      }
    }
    if (Items::checks_keys && team.speaks_for_any(!items.is_in_range(largest)))
      abort_for_key(items.keys.data(), items.keys.stride(0), begin, items.cell_count);
  }
};

}  // namespace atomicheck::detail::keyed
