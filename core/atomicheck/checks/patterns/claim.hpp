// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Idioms in which threads compete for something that only one may get.

#include <Kokkos_Bitset.hpp>
#include <Kokkos_Core.hpp>
#include <Kokkos_UnorderedMap.hpp>

#include "atomicheck/checks/patterns/accumulate.hpp"

namespace atomicheck::detail::patterns {

// Lists the items of each bin, in any order. `filled` starts at zero.
template <class Space>
void fill_bins(const Array<int, Space>& bin_of, int capacity, const Array<int, Space>& filled,
               const Array<int, Space>& slots) {
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Space>(0, bin_of.extent(0)), KOKKOS_LAMBDA(int item) {
        const int slot = Kokkos::atomic_fetch_add(&filled(bin_of(item)), 1);
        if (slot < capacity) slots(bin_of(item) * capacity + slot) = item;
      });
}

inline constexpr int no_key = -1;

// Open addressing. `table` starts as no_key, and has room for all keys.
template <class Space>
void insert_keys(const Array<int, Space>& keys, const Array<int, Space>& table) {
  const int size = table.extent(0);
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Space>(0, keys.extent(0)), KOKKOS_LAMBDA(int item) {
        for (int slot = keys(item) % size, left = size; left > 0;
             slot = (slot + 1) % size, --left) {
          const int found = Kokkos::atomic_compare_exchange(&table(slot), int{no_key}, keys(item));
          if (found == no_key || found == keys(item)) break;
        }
      });
}

// Marks exactly one item of each key as the first.
template <class Space>
void mark_first_by_map(const Array<int, Space>& keys, const Array<int, Space>& is_first) {
  const Kokkos::UnorderedMap<int, void, Space> seen(2 * keys.extent(0));
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Space>(0, keys.extent(0)),
      KOKKOS_LAMBDA(int item) { is_first(item) = seen.insert(keys(item)).success() ? 1 : 0; });
}

// The same for keys below `limit`.
template <class Space>
void mark_first_by_bitset(const Array<int, Space>& keys, int limit,
                          const Array<int, Space>& is_first) {
  const Kokkos::Bitset<Space> seen(limit);
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Space>(0, keys.extent(0)),
      KOKKOS_LAMBDA(int item) { is_first(item) = seen.set(keys(item)) ? 1 : 0; });
}

}  // namespace atomicheck::detail::patterns
