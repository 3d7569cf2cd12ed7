// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "race/rules/findings.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <pthread.h>

#include <algorithm>
#include <cstring>

#include "race/launch/launch.hpp"
#include "race/memory/arena.hpp"

namespace atomicheck::race {
namespace {

std::pair<Address, Address> host_stack() {
  pthread_attr_t attributes;
  void* low = nullptr;
  std::size_t size = 0;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
  pthread_attr_getstack(&attributes, &low, &size);
  pthread_attr_destroy(&attributes);
  return {reinterpret_cast<Address>(low), reinterpret_cast<Address>(low) + size};
}

void find_views(Cell& cell, Address from, Address to) {
  constexpr std::size_t word = sizeof(std::uint64_t);
  for (Address at = (from + word - 1) / word * word; at + word <= to; at += word) {
    const auto* const words = pointer_to<const std::uint64_t>(at);
    if (words[0] == cell.allocation->start && cell.view_words.size() < 32)
      cell.view_words.emplace_back(words + 1, words + std::min<std::size_t>((to - at) / word, 12));
  }
}

std::string description_of(Address address) {
  if (arena.is_scratch(address)) {
    const int level = arena.level_of(address);
    return fmt::format("byte {} of level {} scratch", address - arena.scratch_start(level), level);
  }
  if (arena.is_value(address)) return "the reduction's value";
  if (running.launch != nullptr && address - running.functor < running.launch->functor_size)
    return "a member of the functor";
  if (const auto [low, high] = host_stack(); address >= low && address < high)
    return "a local variable of the host's code";
  Dl_info module;
  return dladdr(pointer_to(address), &module) != 0 ? "a global variable"
                                                   : "heap memory outside any View";
}

ActorName name_in_team(const Position& position, Relation relation) {
  if (relation == Relation::other_lane && position.vector_range != 0)
    return {"vector iteration", std::to_string(position.lane)};
  if (position.nest == Nest::thread_range || position.nest == Nest::team_vector_range)
    return {"nested iteration", std::to_string(position.index)};
  return {"thread", std::to_string(position.thread)};
}

}  // namespace

Observation* Findings::add(Rule rule, SiteId earlier, SiteId later, Address address,
                           const Kernel* kernel) {
  const auto [entry, is_new] = by_sites_.try_emplace({earlier, later, rule, kernel});
  if (is_new) {
    entry->second = all_.emplace_back(std::make_unique<Observation>()).get();
    entry->second->rule = rule;
    entry->second->kernel = kernel;
    entry->second->launch = kernel->launches;
    entry->second->earlier.site = earlier;
    entry->second->later.site = later;
  }
  Observation& observation = *entry->second;
  std::unordered_set<Address>& cells = cells_[&observation];
  if (cells.empty()) ++observation.launches;
  if (cells.size() < most_counted_cells) cells.insert(address);
  observation.most_cells = std::max(observation.most_cells, cells.size());
  return is_new ? &observation : nullptr;
}

bool Findings::has(Rule rule, SiteId earlier, SiteId later) const {
  return by_sites_.contains({earlier, later, rule, running.kernel});
}

Cell cell_at(Address address, std::size_t size) {
  Cell cell{address, size, allocations.around(address), {}, {}};
  if (cell.allocation == nullptr) {
    cell.description = description_of(address);
    return cell;
  }
  auto from = reinterpret_cast<Address>(__builtin_frame_address(0));
  if (running.launch != nullptr) {
    find_views(cell, running.functor, running.functor + running.launch->functor_size);
    from = running.host_stack;
  }
  if (const auto [low, high] = host_stack(); from >= low && from < high)
    find_views(cell, from, std::min(high, from + (256 << 10)));
  return cell;
}

Party party_at(Step step, SiteId site, AccessKind kind, Relation relation) {
  if (running.range != nullptr)
    return {site, kind, {"iteration", iteration_name(actors.index_at(step))}, {}};
  if (relation == Relation::other_actor)
    return {site, kind, {"team", std::to_string(actors.index_at(step))}, {}};
  const Position position = actors.position_at(step);
  return {site, kind, name_in_team(position, relation), position};
}

void describe_pair(Observation& observation, Record earlier, AccessKind earlier_kind, SiteId site,
                   AccessKind kind) {
  const Relation relation = actors.relation_to(earlier.step());
  // Then the record also stands for another thread, which is the one that matters.
  const bool is_own = relation == Relation::ordered;
  observation.relation = is_own ? Relation::other_thread : relation;
  observation.earlier =
      party_at(earlier.step(), earlier.site(), earlier_kind, observation.relation);
  if (is_own) observation.earlier.actor = {"another thread", ""};
  observation.later = party_at(clock.now, site, kind, observation.relation);
  if (relation != Relation::other_actor) observation.team = std::to_string(actors.index());
}

Observation* add_finding_here(Rule rule, SiteId site, AccessKind kind, Address address,
                              std::size_t size) {
  const Pause pause;
  Observation* const observation = findings.add(rule, no_site, site, address);
  if (observation == nullptr) return nullptr;
  observation->later = party_at(clock.now, site, kind, Relation::other_thread);
  if (running.range == nullptr) observation->team = std::to_string(actors.index());
  if (size > 0) observation->cell = cell_at(address, size);
  return observation;
}

}  // namespace atomicheck::race
