// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <cstdint>

#include "atomicheck/detail/reduce_by_key/teams.hpp"

namespace atomicheck::detail::keyed {

// Numbers the keys that are common in a sample of one team's items.
class CommonKeys {
 public:
  static constexpr int most = 127;

  static int table_bytes(Index cell_count) { return static_cast<int>(4 + cell_count); }

  KOKKOS_FORCEINLINE_FUNCTION bool any() const { return numbers_ != nullptr; }
  // From 1, or 0 for a key that is not common.
  KOKKOS_FORCEINLINE_FUNCTION int number_of(std::uint32_t key) const {
    return any() ? numbers_[key] : 0;
  }

  // The whole team calls this. `counts` has a word for each cell, and is free again afterwards.
  template <class Team, class Items>
  KOKKOS_FORCEINLINE_FUNCTION void find(const Team& team, const Items& items, Index begin,
                                        int count, int cell_count, std::uint32_t* counts,
                                        std::uint32_t* table) {
    constexpr int per_thread = 4;
    constexpr std::uint32_t least_count = 8;
    std::uint32_t& found = table[0];
    auto* numbers = reinterpret_cast<std::uint8_t*>(table + 1);

    typename Items::Key keys[per_thread];
    for (int i = 0; i < per_thread; ++i)
      keys[i] = items.key(begin + Kokkos::min(i * Team::size() + team.rank(), count - 1)) -
                items.first_cell;
    for (int cell = team.rank(); cell < cell_count; cell += Team::size()) {
      counts[cell] = 0;
      numbers[cell] = 0;
    }
    if (team.rank() == 0) found = 0;
    team.barrier();
    // Well above what uniform keys reach.
    const std::uint32_t needed = least_count + 2 * per_thread * Team::size() / cell_count;
    for (const auto key : keys) {
      if (key >= static_cast<std::uint32_t>(cell_count) ||
          Team::fetch_add(counts + key, 1, InScratch()) != needed)
        continue;
      const std::uint32_t number = Team::fetch_add(&found, 1, InScratch()) + 1;
      if (number <= most) numbers[key] = static_cast<std::uint8_t>(number);
    }
    team.barrier();
    if (found != 0) numbers_ = numbers;
  }

 private:
  const std::uint8_t* numbers_ = nullptr;
};

}  // namespace atomicheck::detail::keyed
