// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The main kernel for devices: each team reduces a stretch of the items into bins in scratch
// memory.
//
// If all slots fit, each has several bins, so that the lanes of a warp seldom collide. Otherwise
// the bins are a cache: each goes to the first slot that asks, most often a common or a nearby one,
// and the other slots are updated in memory.

#include <Kokkos_Core.hpp>
#include <cstdint>

#include "atomicheck/detail/reduce_by_key/common_keys.hpp"
#include "atomicheck/detail/reduce_by_key/join_atomically.hpp"
#include "atomicheck/detail/reduce_by_key/key_range.hpp"

namespace atomicheck::detail::keyed {

inline constexpr std::uint32_t no_slot = 0xffffffff;
inline constexpr std::uint32_t locks_in_memory = 1 << 16;

template <class Op, class Items, class Target, bool slots_fit>
struct TeamBins {
  using Value = typename Items::Value;
  using Key = typename Items::Key;
  static constexpr int bin_bytes =
      sizeof(Value) + (slots_fit ? 0 : 4) + (needs_lock<Value> ? 4 : 0);
  // Each thread has so many loads in flight.
  static constexpr int unroll = needs_lock<Value> ? 2 : Items::is_count ? 16 : 8;

  static constexpr bool calls_user_code = Items::calls_user_code || !(is_sum<Op> || is_extreme<Op>);
  // A floating add in scratch memory is a loop, which crawls on a common key.
  static constexpr bool may_spread_common_keys =
      slots_fit && is_sum<Op> && std::is_floating_point_v<Value> && Items::fixed_components == 1;

  Op op;
  Items items;
  Target cells;
  std::uint32_t* locks;
  int stretch = 0;
  int bin_count = 4;                 // a multiple of 4, and of a cache a power of two
  int copies = 1;                    // a power of two
  bool spreads_common_keys = false;  // then the last bins are theirs, and their table follows

  struct Bins {
    Value* values;
    std::uint32_t* locks;
    std::uint32_t* owners;
    CommonKeys common;
  };

  // A thread works on one piece of one component. Neighbouring lanes take the other pieces of the
  // same item, so that their atomics on memory go out as one.
  struct Share {
    int lanes_per_item;
    int component;
    int piece;
    bool is_active;
    std::uint32_t run_slot;
    Value run;
    Key largest_key = 0;
  };

  KOKKOS_FUNCTION static int lanes_per_item(int components) {
    return Kokkos::min(components * Items::pieces, +warp_size);
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void join_in_memory(std::uint32_t slot, const Value& value) const {
    const auto slots = static_cast<std::uint32_t>(cells.slots());
    join_atomically<Team>(op, &cells(slot / slots, static_cast<int>(slot % slots)), value,
                          needs_lock<Value> ? locks + slot % locks_in_memory : nullptr, InMemory());
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void deposit(const Team& team, const Bins& bins, std::uint32_t slot,
                                           const Value& value) const {
    if (slot == no_slot) return;
    if constexpr (Items::pieces > 1) {
      if (value == 0) return;
    }
    std::uint32_t bin =
        slots_fit ? slot * copies + (team.rank() & (copies - 1)) : slot & (bin_count - 1);
    if (const int number = bins.common.number_of(slot); number != 0)
      bin = bin_count - number * warp_size + team.rank() % warp_size;
    if constexpr (may_spread_common_keys && std::is_same_v<Value, float>) {
      if (spreads_common_keys && !bins.common.any())
        return Team::add_to_quiet_bin(bins.values + bin, value);
    }
    if constexpr (!slots_fit) {
      std::uint32_t owner = peek(bins.owners + bin);
      if (owner == no_slot)
        owner = Team::compare_exchange(bins.owners + bin, +no_slot, slot, InScratch());
      if (owner != no_slot && owner != slot) return join_in_memory<Team>(slot, value);
    }
    join_atomically<Team>(op, bins.values + bin, value, bins.locks + bin, InScratch());
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void end_run(const Team& team, const Bins& bins, Share& share) const {
    if (Team::merge_runs(op, share.run_slot, share.run, share.lanes_per_item))
      deposit(team, bins, share.run_slot, share.run);
  }

  // All lanes of a warp call this together, each for `count` items that lie `step` apart.
  template <int count, class Team>
  KOKKOS_FORCEINLINE_FUNCTION void join_items(const Team& team, const Bins& bins, Share& share,
                                              Index first, int step, bool is_active) const {
    Key keys[count];
    typename Items::Loaded loaded[count];
    for (int i = 0; i < count; ++i) {
      keys[i] = items.key(first + i * step);
      loaded[i] = items.load(first + i * step, share.component);
    }
    for (Key& key : keys) {
      share.largest_key = key > share.largest_key ? +key : +share.largest_key;
      // Only a reproducible sum has parts so small that they fit.
      if constexpr (!slots_fit || Items::pieces > 1) key -= items.first_cell;
    }
    const auto for_each_deposit = [&](const auto& take) {
      ATOMICHECK_UNROLL
      for (int i = 0; i < count; ++i) {
        const auto [slot, value] = items.deposit(loaded[i], share.component, share.piece);
        const bool is_wanted = is_active && keys[i] < static_cast<Key>(cells.count);
        take(is_wanted ? static_cast<std::uint32_t>(keys[i]) * cells.slots() + slot : no_slot,
             value);
      }
    };
    if (count > 1 && !Team::has_runs(keys[0], keys[count - 1], share.lanes_per_item)) {
      return for_each_deposit(
          [&](std::uint32_t slot, const Value& value) { deposit(team, bins, slot, value); });
    }
    // A run of equal keys is reduced in registers.
    for_each_deposit([&](std::uint32_t slot, const Value& value) {
      if (!Team::any_in_warp(slot != share.run_slot)) return op.join(share.run, value);
      end_run(team, bins, share);
      share.run_slot = slot;
      share.run = total_of(op, value);
    });
  }

  // Returns the largest key that this thread has read.
  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION Key join_stretch(const Team& team, const Bins& bins, Index begin,
                                               int count, int first_part) const {
    const int lanes = lanes_per_item(items.components());
    const int step = warp_size / lanes;
    const int warp = team.rank() / warp_size;
    const int place = team.rank() % warp_size / lanes;
    const int part = first_part + team.rank() % warp_size % lanes;
    const bool is_active = place < step && part < items.components() * Items::pieces;
    Share share{lanes,
                is_active ? part / Items::pieces : 0,
                part % Items::pieces,
                is_active,
                no_slot,
                identity_of<Value>(op)};

    const int tile = unroll * step;
    int done = warp * tile;
    for (; done + tile <= count; done += Team::size() / warp_size * tile)
      join_items<unroll>(team, bins, share, begin + done + (is_active ? place : 0), step,
                         is_active);
    for (; done < count; done += step) {
      const bool has_item = is_active && done + place < count;
      join_items<1>(team, bins, share, begin + done + (has_item ? place : 0), step, has_item);
    }
    end_run(team, bins, share);
    return share.largest_key;
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void flush(const Team& team, const Bins& bins) const {
    if constexpr (slots_fit) {
      for (int slot = team.rank(); slot < cells.count * cells.slots(); slot += Team::size()) {
        Value total = identity_of<Value>(op);
        // Each thread starts at another copy, and so in another bank.
        for (int copy = 0; copy < copies; ++copy)
          op.join(total, bins.values[slot * copies + ((slot + copy) & (copies - 1))]);
        if (const int number = bins.common.number_of(slot); number != 0) {
          for (int lane = 0; lane < warp_size; ++lane)
            op.join(total, bins.values[bin_count - number * warp_size + lane]);
        }
        if constexpr (std::is_arithmetic_v<Value> && is_extreme<Op>) {
          if (!Op::beats(total, identity_of<Value>(op))) continue;
        } else if constexpr (std::is_arithmetic_v<Value>) {
          if (total == identity_of<Value>(op)) continue;
        }
        join_in_memory<Team>(slot, total);
      }
    } else {
      for (int bin = team.rank(); bin < bin_count; bin += Team::size()) {
        if (bins.owners[bin] != no_slot) join_in_memory<Team>(bins.owners[bin], bins.values[bin]);
      }
    }
  }

  template <class Team>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Team& team) const {
    auto* values = static_cast<Value*>(team.scratch);
    auto* words = reinterpret_cast<std::uint32_t*>(values + bin_count);
    Bins bins{values, words, words + (needs_lock<Value> ? bin_count : 0), {}};
    const Index begin = Index{team.league_rank()} * stretch;
    const auto count = static_cast<int>(Kokkos::min<Index>(stretch, items.count - begin));
    if constexpr (may_spread_common_keys) {
      if (spreads_common_keys)
        bins.common.find(team, items, begin, count, static_cast<int>(cells.count),
                         reinterpret_cast<std::uint32_t*>(values), words);
    }
    for (int bin = team.rank(); bin < bin_count; bin += Team::size()) {
      bins.values[bin] = identity_of<Value>(op);
      if constexpr (needs_lock<Value>) bins.locks[bin] = 0;
      if constexpr (!slots_fit) bins.owners[bin] = no_slot;
    }
    team.barrier();
    Key largest_key = 0;  // each part reads all keys
    for (int part = 0; part < items.components() * Items::pieces; part += warp_size)
      largest_key = join_stretch(team, bins, begin, count, part);
    barrier_or_abort(team, items, begin, largest_key);
    flush(team, bins);
  }
};

}  // namespace atomicheck::detail::keyed
