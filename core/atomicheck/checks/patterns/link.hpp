// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Idioms that build linked structures.

#include <Kokkos_Core.hpp>

#include "atomicheck/checks/patterns/accumulate.hpp"

namespace atomicheck::detail::patterns {

// Union-find. Every vertex starts as its own parent. A root only ever gets a lower parent, so no
// cycle can form, and each component ends up under its lowest vertex.
template <class Space>
void unite(const Array<int, Space>& from, const Array<int, Space>& to,
           const Array<int, Space>& parent) {
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Space>(0, from.extent(0)), KOKKOS_LAMBDA(int edge) {
        int low = from(edge);
        int high = to(edge);
        while (low != high) {
          const int lower = Kokkos::min(low, high);
          high = Kokkos::max(low, high);
          low = lower;
          const int above = Kokkos::atomic_compare_exchange(&parent(high), high, low);
          if (above == high) break;
          high = above;
        }
      });
}

// Sums a binary tree from its leaves up; node n has the children 2n and 2n + 1. The first thread to
// arrive at a node stops, and the second goes on with both children done. `arrivals` starts at
// zero.
template <class Space>
void sum_tree(const Array<int, Space>& leaves, const Array<int, Space>& arrivals,
              const Array<int, Space>& sums) {
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Space>(0, leaves.extent(0)), KOKKOS_LAMBDA(int index) {
        for (int node = leaves(index) / 2; node > 0; node /= 2) {
          Kokkos::store_fence();  // the sum below is written before the arrival counts
          if (Kokkos::atomic_fetch_add(&arrivals(node), 1) == 0) return;
          Kokkos::load_fence();  // and the other thread's is read after it
          sums(node) = sums(2 * node) + sums(2 * node + 1);
        }
      });
}

}  // namespace atomicheck::detail::patterns
