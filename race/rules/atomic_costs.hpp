// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Counts the atomics of each site, and how they would meet on a GPU.

#include <cstdint>
#include <map>
#include <utility>

#include "race/launch/state.hpp"
#include "race/rules/atomics.hpp"

namespace atomicheck::race {

// Of all launches. A cell is shared in a launch if atomics that nothing orders use it.
struct AtomicCounts {
  Number number = Number::other;
  bool is_in_block_memory = false;
  std::uint64_t calls = 0;
  std::uint64_t shared_calls = 0;
  std::uint64_t warp_collisions = 0;  // calls whose cell an earlier lane of the warp has too
  // These count the calls of all sites that a shared cell gets in one launch.
  std::uint64_t most_on_a_cell = 0;
  double on_a_cell = 0;  // summed over the shared calls
  // Each launch waits for this site's calls on its busiest cell, which go one after another.
  double queued = 0;
  double queued_with_retries = 0;
  bool rounds_by_order = false;

  void add(const AtomicCounts& other);
};

using AtomicCountsBySite = std::map<std::pair<const Kernel*, SiteId>, AtomicCounts>;
inline AtomicCountsBySite& atomic_counts = *new AtomicCountsBySite;

// The other functions are called only while this is set.
inline bool counts_atomics = false;

// Before the atomic changes its cell.
void count_atomic(const Atomic& atomic, Number number);
void end_counting_launch();

}  // namespace atomicheck::race
