// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "race/rules/atomic_costs.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "race/launch/trial.hpp"
#include "race/memory/arena.hpp"
#include "race/order/actors.hpp"
#include "race/report/gpus.hpp"
#include "race/report/settings.hpp"

namespace atomicheck::race {
namespace {

// How often a loop was seen to try again on one cell: see "Cliffs" in docs/performance.md.
constexpr std::uint64_t most_retries = 700;

struct UsedCell {
  Step last = 0;
  bool is_shared = false;
  bool began_as_zero = false;
  bool may_round = false;
  std::uint64_t calls = 0;
  std::vector<std::pair<SiteId, std::uint64_t>> calls_by_site;
};

struct LaunchCounts {
  std::unordered_map<SiteId, AtomicCounts> sites;
  std::unordered_map<Address, UsedCell> cells;
  // Of the present team, or without teams of the present warp. The keys are hashes.
  std::int64_t group = -1;
  std::unordered_map<std::uint64_t, std::uint64_t> turns;
  std::unordered_set<std::uint64_t> cells_of_turns;
};
LaunchCounts& counted_launch = *new LaunchCounts;

std::uint64_t hash_of_words(std::initializer_list<std::uint64_t> words) {
  std::uint64_t hash = 0;
  for (const std::uint64_t word : words) hash = std::rotl((hash ^ word) * 0x9e3779b97f4a7c15, 29);
  return hash;
}

// A number for the running warp within its group, and the running lane.
std::pair<std::uint64_t, std::int64_t> warp_and_lane(int warp_size) {
  if (actors.shape().size == 0) return {0, actors.index()};
  const Position& position = actors.position();
  if (position.vector_range != 0 && actors.shape().several_lanes)
    return {hash_of_words({1, position.vector_range, std::uint64_t(position.lane / warp_size)}),
            position.lane};
  const bool is_range =
      position.nest == Nest::thread_range || position.nest == Nest::team_vector_range;
  const std::int64_t lane = is_range ? position.index - position.begin : position.thread;
  return {hash_of_words({2, clock.phase, std::uint64_t(lane / warp_size)}), lane};
}

// The lanes of a warp make their first calls of a site together, then their second, and so on.
bool collides_in_warp(const Atomic& atomic) {
  LaunchCounts& launch = counted_launch;
  const int warp_size = settings().gpu->warp_size;
  const std::int64_t group = actors.index() / (actors.shape().size == 0 ? warp_size : 1);
  if (std::exchange(launch.group, group) != group) {
    launch.turns.clear();
    launch.cells_of_turns.clear();
  }
  const auto [warp, lane] = warp_and_lane(warp_size);
  const std::uint64_t turn =
      launch.turns[hash_of_words({atomic.site, warp, std::uint64_t(lane)})]++;
  return !launch.cells_of_turns.insert(hash_of_words({atomic.site, warp, turn, atomic.address}))
              .second;
}

// Sums of small whole numbers are exact in any order.
bool is_small_and_whole(const Atomic& atomic) {
  const double sum = atomic.size == 4 ? std::bit_cast<float>(std::uint32_t(atomic.before))
                                      : std::bit_cast<double>(atomic.before);
  return sum == std::trunc(sum) && std::abs(sum) < (atomic.size == 4 ? 0x1p24 : 0x1p53);
}

// Each team has scratch of its own, at the same addresses.
Address key_of_cell(Address address) {
  return arena.holds(address) ? hash_of_words({address, std::uint64_t(actors.index())}) : address;
}

}  // namespace

void AtomicCounts::add(const AtomicCounts& other) {
  number = other.number;
  is_in_block_memory = is_in_block_memory || other.is_in_block_memory;
  calls += other.calls;
  shared_calls += other.shared_calls;
  warp_collisions += other.warp_collisions;
  most_on_a_cell = std::max(most_on_a_cell, other.most_on_a_cell);
  on_a_cell += other.on_a_cell;
  queued += other.queued;
  queued_with_retries += other.queued_with_retries;
  rounds_by_order = rounds_by_order || other.rounds_by_order;
}

void count_atomic(const Atomic& atomic, Number number) {
  if (trial::is_child) return;
  AtomicCounts& counts = counted_launch.sites[atomic.site];
  counts.number = number;
  counts.is_in_block_memory =
      arena.is_scratch(atomic.address) && arena.level_of(atomic.address) == 0;
  ++counts.calls;
  if (collides_in_warp(atomic)) ++counts.warp_collisions;

  UsedCell& cell = counted_launch.cells[key_of_cell(atomic.address)];
  // If each call is ordered after the last, all are ordered.
  if (cell.calls++ == 0) {
    cell.began_as_zero = atomic.before == 0;
  } else if (actors.relation_to(cell.last) != Relation::ordered) {
    cell.is_shared = true;
  }
  cell.last = clock.now;
  if (number != Number::integer &&
      (number == Number::other || atomic.size > 8 || !is_small_and_whole(atomic)))
    cell.may_round = true;
  auto own =
      std::ranges::find(cell.calls_by_site, atomic.site, &std::pair<SiteId, std::uint64_t>::first);
  if (own == cell.calls_by_site.end()) own = cell.calls_by_site.insert(own, {atomic.site, 0});
  ++own->second;
}

void end_counting_launch() {
  for (const auto& [address, cell] : counted_launch.cells) {
    if (!cell.is_shared) continue;
    // Two terms give one sum in either order.
    const bool rounds = cell.may_round && cell.calls > (cell.began_as_zero ? 2 : 1);
    for (const auto& [site, calls] : cell.calls_by_site) {
      AtomicCounts& counts = counted_launch.sites[site];
      const auto queued = static_cast<double>(calls);
      counts.shared_calls += calls;
      counts.most_on_a_cell = std::max(counts.most_on_a_cell, cell.calls);
      counts.on_a_cell += queued * static_cast<double>(cell.calls);
      counts.queued = std::max(counts.queued, queued);
      counts.queued_with_retries =
          std::max(counts.queued_with_retries,
                   queued * static_cast<double>(std::min(cell.calls, most_retries)));
      counts.rounds_by_order = counts.rounds_by_order || rounds;
    }
  }
  for (const auto& [site, counts] : counted_launch.sites)
    atomic_counts[{running.kernel, site}].add(counts);
  counted_launch = {};
}

}  // namespace atomicheck::race
