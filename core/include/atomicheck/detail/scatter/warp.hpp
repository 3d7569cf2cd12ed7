// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The atomics of a CUDA warp. The memory system works on 32-byte sectors, and takes as long for one
// number in a sector as for several, if one instruction brings them. So the lanes trade their
// values until it does.

#include "atomicheck/detail/reduce_by_key/cuda_lanes.hpp"
#include "atomicheck/detail/scatter/plain_sum.hpp"

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 700
#define ATOMICHECK_SCATTER_IN_WARPS

namespace atomicheck::detail::scatter {

// An array stays in registers only if its indices are constants.
template <int count, class T>
__device__ __forceinline__ void reorder(T (&items)[count], int place) {
  T before[count];
  for (int i = 0; i < count; ++i) before[i] = items[i];
  for (int turn = 0; turn < count; ++turn) {
    for (int p = 0; p < count; ++p) {
      if (p == 0 || place == p) items[turn] = before[(p + count - turn) % count];
    }
  }
}

// Among groups of `count` active lanes. Afterwards a group's first items are the vector of its
// first lane, its second items that of the second, and so on. A smaller group does so in part.
template <int count, class Total>
__device__ __forceinline__ void transpose(keyed::CudaLanes lanes, Total* (&bins)[count],
                                          Total (&totals)[count]) {
  const unsigned before = lanes.mask & ((1U << lanes.own()) - 1);
  const int place = static_cast<unsigned>(__popc(before)) % count;
  unsigned beyond = lanes.mask ^ before;  // the group, for its first lane
  for (int i = 0; i < count; ++i) beyond &= beyond - 1;
  const int previous = 31 - __clz(place == 0 ? lanes.mask ^ beyond : before);
  // Component i comes from the lane i places back, round the group.
  int from = previous;
  ATOMICHECK_UNROLL
  for (int i = 1; i < count; ++i) {
    bins[i] = lanes.shuffle(bins[0], from) + i;
    totals[i] = lanes.shuffle(totals[i], from);
    if (i + 1 < count) from = lanes.shuffle(from, previous);
  }
  reorder(bins, place);
  reorder(totals, place);
}

// Adds `count` totals to neighbouring slots.
template <int count, class Sum>
__device__ __forceinline__ void add_in_warp(const Sum& sum, Index slot,
                                            typename Sum::Total (&totals)[count]) {
  using Total = typename Sum::Total;
  Total* bins[count] = {sum.bins + slot};
  keyed::CudaLanes lanes{__activemask()};
  if constexpr (count > 1) {
    // Lanes that came here together may have different scatters, and each carries into its own.
    if constexpr (Sum::is_exact)
      lanes.mask = __match_any_sync(lanes.mask, reinterpret_cast<unsigned long long>(sum.bins));
    transpose(lanes, bins, totals);
  } else if constexpr (Sum::is_exact) {
    // Atomics with results are slow enough that it pays to look for lanes with one bin.
    constexpr keyed::CudaLanes all{0xffffffff};
    if (lanes.mask == all.mask) {
      const unsigned repeating = all.repeating(reinterpret_cast<unsigned long long>(bins[0]), 1);
      if (!all.merge_runs(keyed::Sum(), repeating, totals[0], 1)) return;
    }
  }
  Total old[count];
  for (int i = 0; i < count; ++i) old[i] = fetch_add(bins[i], totals[i]);
  if constexpr (Sum::is_exact) {
    ATOMICHECK_UNROLL
    for (int i = 0; i < count; ++i) sum.add_to_own(old[i], totals[i], bins[i] - sum.bins);
  }
}

}  // namespace atomicheck::detail::scatter
#endif
