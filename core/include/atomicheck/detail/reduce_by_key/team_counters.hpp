// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Counts scattered keys into more cells than scratch memory has room for. A cell gets a counter of
// 4 bits there, and only its overflows go to memory. Several teams read the same keys, which then
// come from the cache, and each keeps one slice of the cells.

#include <Kokkos_Core.hpp>
#include <cstdint>

#include "atomicheck/detail/reduce_by_key/join_atomically.hpp"
#include "atomicheck/detail/reduce_by_key/key_range.hpp"

namespace atomicheck::detail::keyed {

template <class Items, class Target>
struct TeamCounters {
  using Value = typename Items::Value;
  using Key = typename Items::Key;
  static constexpr std::uint32_t bits = 4;
  static constexpr std::uint32_t per_word = 32 / bits;
  static constexpr std::uint32_t full = (1 << bits) - 1;
  static constexpr int unroll = 128 / sizeof(Key);  // half of a thread's registers
  static constexpr bool calls_user_code = false;

  Items items;
  Target cells;
  int stretch;
  int slices;
  std::uint32_t words;  // of a slice

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void add_in_memory(std::uint32_t cell, int amount) const {
    if (cell < cells.count)
      join_atomically<Team>(Sum(), &cells(cell, 0), static_cast<Value>(amount), nullptr,
                            InMemory());
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void count(std::uint32_t* counters, std::uint32_t first,
                                         Key key) const {
    if (key - first >= words * per_word) return;
    auto place = static_cast<std::uint32_t>(key - first);
    const std::uint32_t shift = place % per_word * bits;
    std::uint32_t old =
        Team::fetch_add(counters + place / per_word, 1U << shift, InScratch()) >> shift;
    if ((old & full) != full) return;
    // This counter wrapped, and its carry went into the next ones. The old word says which.
    add_in_memory<Team>(first + place, full + 1);
    while ((old & full) == full && ++place % per_word != 0) {
      old >>= bits;
      add_in_memory<Team>(first + place, (old & full) == full ? int{full} : -1);
    }
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    auto* counters = static_cast<std::uint32_t*>(team.scratch);
    for (std::uint32_t word = team.rank(); word < words; word += Team::size()) counters[word] = 0;
    team.barrier();

    const std::uint32_t first = team.league_rank() % slices * words * per_word;
    const Index begin = Index{team.league_rank() / slices} * stretch;
    const auto end = static_cast<int>(Kokkos::min<Index>(stretch, items.count - begin));
    Key largest_key = 0;
    const auto take = [&](Key key) {
      largest_key = key > largest_key ? +key : +largest_key;
      count<Team>(counters, first, key);
    };
    int item = team.rank();
    for (; item + (unroll - 1) * Team::size() < end; item += unroll * Team::size()) {
      Key keys[unroll];
      for (int i = 0; i < unroll; ++i) keys[i] = items.key(begin + item + i * Team::size());
      ATOMICHECK_UNROLL
      for (const Key key : keys) take(key);
    }
    for (; item < end; item += Team::size()) take(items.key(begin + item));
    barrier_or_abort(team, items, begin, largest_key);

    for (std::uint32_t place = team.rank(); place < words * per_word; place += Team::size()) {
      const std::uint32_t counter = counters[place / per_word] >> (place % per_word * bits) & full;
      if (counter != 0) add_in_memory<Team>(first + place, static_cast<int>(counter));
    }
  }
};

}  // namespace atomicheck::detail::keyed
