// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What some lanes of a CUDA warp do together. Kokkos has no votes and no shuffles.

#include "atomicheck/detail/reduce_by_key/teams.hpp"

#ifdef __CUDA_ARCH__
namespace atomicheck::detail::keyed {

// All lanes of the mask make each call, and no others.
struct CudaLanes {
  unsigned mask;

  __device__ static int own() {
    int lane = 0;
    asm("mov.s32 %0, %%laneid;" : "=r"(lane));
    return lane;
  }

  template <class T>
  __device__ T shuffle(const T& value, int from) const {
    unsigned words[(sizeof(T) + 3) / 4] = {};
    memcpy(words, static_cast<const void*>(&value), sizeof(T));
    for (unsigned& word : words) word = __shfl_sync(mask, word, from);
    T other = value;
    memcpy(static_cast<void*>(&other), words, sizeof(T));
    return other;
  }

  // The lanes whose key is that of the lane `step` further on.
  template <class Key>
  __device__ unsigned repeating(Key key, int step) const {
    const bool repeats = key == __shfl_down_sync(mask, key, step);
    return __ballot_sync(mask, repeats) & static_cast<unsigned>(std::uint64_t{mask} >> step);
  }

  // Joins the values of a run of such lanes into its first, for which this is true.
  template <class Op, class T>
  __device__ bool merge_runs(const Op& op, unsigned repeating, T& value, int step) const {
    const int lane = own();
    unsigned reaching = repeating;  // the lanes whose run goes on for `distance` more
    for (int distance = step; reaching != 0; distance *= 2) {
      const T other = shuffle(value, lane + distance);
      if ((reaching >> lane & 1) != 0) op.join(value, other);
      reaching &= reaching >> distance;
    }
    return lane < step || (repeating >> (lane - step) & 1) == 0;
  }
};

}  // namespace atomicheck::detail::keyed
#endif
