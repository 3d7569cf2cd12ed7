// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Chooses a kernel for a device, and its sizes.

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cstdint>
#include <vector>

#include "atomicheck/detail/reduce_by_key/buffer.hpp"
#include "atomicheck/detail/reduce_by_key/cuda_teams.hpp"
#include "atomicheck/detail/reduce_by_key/direct_atomics.hpp"
#include "atomicheck/detail/reduce_by_key/team_bins.hpp"
#include "atomicheck/detail/reduce_by_key/team_counters.hpp"

namespace atomicheck::detail::keyed {

// The kernels count a team's items, and the slots, in 32 bits.
inline constexpr Index most_per_team = 1 << 30;
inline constexpr Index most_slots = 1 << 30;

// Whole waves of teams, none with more than `most` items. Their loads stay aligned.
inline int stretch_for(Index items, int resident, Index least, Index most) {
  const Index waves = divide_up(items, resident * std::clamp(most, least, most_per_team));
  return static_cast<int>(divide_up(std::max(least, divide_up(items, waves * resident)), 512) *
                          512);
}

template <class Items>
struct SamplePairs {
  Items items;
  Index step;
  std::uint32_t* sample;

  KOKKOS_FUNCTION void operator()(Index i) const {
    sample[i] = static_cast<std::uint32_t>(items.key(i / 2 * step + i % 2));
  }
};

// Whether no key is common, and few are near that of the item before.
template <class Execution, class Items, class MemorySpace>
bool are_scattered(const Execution& exec, const Items& items, Buffer<MemorySpace>& buffer) {
  constexpr int pairs = 1024;
  std::vector<std::uint32_t> sample(2 * pairs);
  auto* on_device = buffer.template get<std::uint32_t>(exec, 2 * pairs);
  Kokkos::parallel_for("atomicheck::reduce_by_key::sample", Range<Execution>(exec, 0, 2 * pairs),
                       SamplePairs<Items>{items, items.count / (pairs + 1), on_device});
  Kokkos::deep_copy(exec,
                    Kokkos::View<std::uint32_t*, Kokkos::HostSpace>(sample.data(), sample.size()),
                    Kokkos::View<std::uint32_t*, MemorySpace>(on_device, sample.size()));
  exec.fence("atomicheck::reduce_by_key: for a sample of the keys");
  int near = 0;
  for (std::size_t i = 0; i < sample.size(); i += 2)
    near += sample[i] - sample[i + 1] + 1024 < 2048 ? 1 : 0;
  std::vector<int> counts(1 << 13);
  int most = 0;
  for (const std::uint32_t key : sample) most = std::max(most, ++counts[key * 0x9e3779b1 >> 19]);
  return near < pairs / 4 && most < 9;
}

// False if it has left the work to another kernel.
template <class Execution, class Items, class Target, class MemorySpace>
bool try_counters(const Execution& exec, const Items& items, const Target& cells,
                  Buffer<MemorySpace>& buffer) {
  using Kernel = TeamCounters<Items, Target>;
  const Teams<Execution> teams{exec};
  const Index words = divide_up(cells.count, Kernel::per_word);
  const Index slices = divide_up(4 * words, teams.most_scratch_bytes());
  const Index groups = teams.resident() / slices;
  // Each slice reads all keys, each group flushes all cells, and the sample waits for the device.
  if (slices > 4 || groups == 0 ||
      items.count < std::max<Index>(1 << 24, groups * cells.count / 2) ||
      !are_scattered(exec, items, buffer)) {
    return false;
  }

  const int stretch = stretch_for(items.count, static_cast<int>(groups), teams.size, most_per_team);
  const auto slice_words = static_cast<std::uint32_t>(divide_up(words, slices));
  teams.launch(static_cast<int>(slices * divide_up(items.count, stretch)),
               static_cast<int>(4 * slice_words),
               Kernel{items, cells, stretch, static_cast<int>(slices), slice_words});
  return true;
}

// Scratch memory is taken from the first-level cache, which holds the loads in flight.
template <class Execution>
int modest_scratch_bytes(const Teams<Execution>& teams) {
  return std::min(teams.most_scratch_bytes(), 128 << 10);
}

template <class Kernel, class Execution>
int stretch_for(const Kernel& kernel, const Teams<Execution>& teams, Index most) {
  const Index tile =
      Kernel::unroll * teams.size / Kernel::lanes_per_item(kernel.items.components());
  return stretch_for(kernel.items.count, teams.resident(), tile, most);
}

template <class Execution, class Kernel>
void launch_with_all_bins(const Teams<Execution>& teams, Kernel kernel) {
  const Index slots = kernel.cells.count * kernel.cells.slots();
  kernel.stretch = stretch_for(kernel, teams, most_per_team);
  // An extreme is mostly read, and each copy would have to find it anew.
  const int most_copies = is_extreme<decltype(kernel.op)> ? 1 : warp_size;
  const Index most_bins =
      std::min(modest_scratch_bytes(teams) / Kernel::bin_bytes, kernel.stretch) / warp_size *
      warp_size;
  while (kernel.copies < most_copies && slots * kernel.copies * 2 <= most_bins) kernel.copies *= 2;
  kernel.bin_count = static_cast<int>(divide_up(slots * kernel.copies, warp_size) * warp_size);
  int bytes = kernel.bin_count * Kernel::bin_bytes;

  const int common_bins = CommonKeys::most * warp_size;
  const int spread_bytes = bytes + common_bins * Kernel::bin_bytes + CommonKeys::table_bytes(slots);
  if (Kernel::may_spread_common_keys && kernel.copies < 16 && kernel.stretch >= 32 * teams.size &&
      spread_bytes <= teams.most_scratch_bytes()) {
    kernel.spreads_common_keys = true;
    kernel.bin_count += common_bins;
    bytes = spread_bytes;
  }
  teams.launch(static_cast<int>(divide_up(kernel.items.count, kernel.stretch)), bytes, kernel);
}

template <class Execution, class Kernel>
void launch_with_cache(const Teams<Execution>& teams, Kernel kernel) {
  using Items = decltype(kernel.items);
  // Large teams take microseconds to set up and flush their cache. Small ones overlap that, and
  // still catch the commonest keys.
  constexpr int small_cache = 2 * portable_team_size;
  constexpr bool is_little_scratch = small_cache * Kernel::bin_bytes <= 16 << 10;
  if (is_little_scratch && kernel.items.components() * Items::pieces == 1 &&
      kernel.items.count < 3 << 24) {
    kernel.bin_count = small_cache;
    kernel.stretch = 16 * portable_team_size;
    return teams.launch_small(static_cast<int>(divide_up(kernel.items.count, kernel.stretch)),
                              kernel.bin_count * Kernel::bin_bytes, kernel);
  }
  const int bytes = modest_scratch_bytes(teams);
  while (2 * kernel.bin_count * Kernel::bin_bytes <= bytes) kernel.bin_count *= 2;
  // If the keys advance with the items, those of one stretch fill a third of the cache.
  const Index slots = kernel.cells.count * kernel.cells.slots();
  kernel.stretch = stretch_for(kernel, teams, kernel.items.count * kernel.bin_count / (3 * slots));
  teams.launch(static_cast<int>(divide_up(kernel.items.count, kernel.stretch)),
               kernel.bin_count * Kernel::bin_bytes, kernel);
}

template <class Op, class Items, class Execution, class Target>
bool slots_fit(const Teams<Execution>& teams, const Target& cells) {
  constexpr int bin_bytes = TeamBins<Op, Items, Target, true>::bin_bytes;
  return (cells.count * cells.slots() + warp_size) * bin_bytes <= teams.most_scratch_bytes();
}

template <class Execution, class Op, class Items, class Target>
void launch_team_bins(const Teams<Execution>& teams, const Op& op, Items items, const Target& cells,
                      std::uint32_t* locks) {
  if (slots_fit<Op, Items>(teams, cells))
    return launch_with_all_bins(teams, TeamBins<Op, Items, Target, true>{op, items, cells, locks});
  const Index most_cells = std::max<Index>(1, most_slots / cells.slots());
  for (Index first = 0; first < cells.count; first += most_cells) {
    launch_with_cache(
        teams, TeamBins<Op, Items, Target, false>{op, items, cells.from(first, most_cells), locks});
    items.first_cell += static_cast<typename Items::Key>(most_cells);
  }
}

template <class Execution, class Op, class Items, class Target>
void launch_direct_atomics(const Teams<Execution>& teams, const Op& op, const Items& items,
                           const Target& cells) {
  using Kernel = DirectAtomics<Op, Items, Target>;
  using Value = typename Items::Value;
  // While most values win, a look only delays the atomic. Kokkos looks at a long long anyway.
  const bool looks_first = !std::is_integral_v<Value> || std::is_same_v<Value, long long> ||
                           items.count >= std::max<Index>(1 << 21, 32 * cells.count);
  // Several looks in flight see older values, so more of them win.
  const bool unrolls = items.count >= (is_extreme<Op> && looks_first ? 1 << 25 : 1 << 18);
  const int stretch = portable_team_size * (unrolls ? Kernel::unroll : 1);
  teams.launch_small(static_cast<int>(divide_up(items.count, stretch)), 0,
                     Kernel{op, items, cells, stretch, looks_first});
}

// Bins cost some microseconds, and each team flushes all that it has. A cache gains nothing for an
// extreme, which mostly reads.
template <class Op>
bool bins_pay(Index deposits, Index slots, bool fit) {
  if (fit) return deposits >= std::max<Index>(1 << 16, 128 * slots);
  return !is_extreme<Op> && deposits >= 1 << 20;
}

template <class Execution, class Op, class Items, class Target, class MemorySpace>
void reduce_on_device(const Execution& exec, const Op& op, const Items& items, const Target& cells,
                      [[maybe_unused]] Buffer<MemorySpace>& buffer) {
  using Value = typename Items::Value;
  const Teams<Execution> teams{exec};
  [[maybe_unused]] const bool fits = slots_fit<Op, Items>(teams, cells);
  if constexpr (Items::pieces == 1 && !needs_lock<Value>) {
    if (!bins_pay<Op>(items.count * items.components(), cells.count * cells.slots(), fits))
      return launch_direct_atomics(teams, op, items, cells);
  }
  std::uint32_t* locks = nullptr;
  if constexpr (needs_lock<Value>) {
    locks = filled(exec, buffer, locks_in_memory, std::uint32_t{0});
  } else if constexpr (Items::is_count && is_sum<Op>) {
    if (!fits && try_counters(exec, items, cells, buffer)) return;
  } else if constexpr (Items::pieces == 1 && Items::fixed_components == 0) {
    // The atomics of one item go out as one only if its slots lie side by side.
    if (!fits && !cells.is_contiguous() && items.count >= 16 * cells.count) {
      const auto totals = Target::contiguous(
          cells.shape, filled(exec, buffer, cells.count * cells.slots(), identity_of<Value>(op)),
          cells.count);
      launch_team_bins(teams, op, items, totals, locks);
      return join_totals(exec, op, totals, cells);
    }
  }
  launch_team_bins(teams, op, items, cells, locks);
}

}  // namespace atomicheck::detail::keyed
