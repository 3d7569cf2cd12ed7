// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Chooses a method for host threads. Neither needs an atomic, so both take any type and reducer.

#include <Kokkos_Core.hpp>
#include <algorithm>

#include "atomicheck/detail/reduce_by_key/owner_computes.hpp"
#include "atomicheck/detail/reduce_by_key/private_bins.hpp"

namespace atomicheck::detail::keyed {

// Whether most items would fall to the thread that owns their cell, as sorted and local keys do.
template <class Items>
bool keys_follow_items(const Items& items, Index cell_count, const Owners& owners, int threads) {
  constexpr int samples = 127;
  int own = 0;
  for (int sample = 0; sample < samples; ++sample) {
    const Index item = items.count * sample / samples;
    std::size_t cell = 0;
    if (find_cell(items, item, cell_count, cell) && owners.of(cell) == item * threads / items.count)
      ++own;
  }
  return own * 4 > samples * 3;
}

template <class Execution, class Op, class Items, class Target, class MemorySpace>
void reduce_on_host(const Execution& exec, const Op& op, const Items& items, const Target& cells,
                    Buffer<MemorySpace>& buffer) {
  exec.fence("atomicheck::reduce_by_key: before the calling thread reads the keys");
  constexpr Index least_per_thread = 2048;
  const auto threads = static_cast<int>(std::clamp<Index>(
      items.count * items.components() / least_per_thread, 1, exec.concurrency()));
  const Index bins = (threads - (cells.is_contiguous() ? 1 : 0)) * cells.count * cells.slots();
  const Index deposits = items.count * items.components();
  const Owners in_order(cells.count, threads, true);
  const bool bins_are_cheap = 8 * bins <= deposits;
  const bool are_local =
      !bins_are_cheap && keys_follow_items(items, cells.count, in_order, threads);
  if (bins_are_cheap || (!are_local && bins <= 2 * deposits)) {
    PrivateBins<Op, Items, Target>::run(exec, threads, op, items, cells, buffer);
  } else {
    OwnerComputes<Op, Items, Target>::run(
        exec, threads, op, items, cells, are_local ? in_order : Owners(cells.count, threads, false),
        buffer);
  }
}

}  // namespace atomicheck::detail::keyed
