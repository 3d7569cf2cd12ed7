// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What the rules have found, by the sites involved. The report merges these by source line.

#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <unordered_set>
#include <vector>

#include "race/launch/state.hpp"
#include "race/memory/allocations.hpp"
#include "race/order/actors.hpp"

namespace atomicheck::race {

enum class Rule : std::uint8_t {
  race,
  atomic_sizes,
  check_then_act,
  bounds,
  wait,
  deadlock,
  every_lane,
  lane_local,
  team_size,
  divergent_barrier,
  different_barriers,
  nested_barrier,
  unwritten_scratch,
  scratch_overrun,
  tokens_exhausted,
  unfinished_work
};

// Such as "iteration" and "17".
struct ActorName {
  std::string noun;
  std::string name;
};

struct Party {
  SiteId site = no_site;
  AccessKind kind = AccessKind::read;
  ActorName actor;
  Position position;  // if both parties are in one team
};

struct Cell {
  Address address = 0;
  std::size_t size = 0;
  std::shared_ptr<const Allocation> allocation;
  // What follows each pointer to the allocation in the functor and its callers: a View's extents.
  std::vector<std::vector<std::uint64_t>> view_words;
  std::string description;  // without an allocation
};

// What connects the two actors of a race, though it does not order them.
enum class Link : std::uint8_t { none, counter, flag };

struct Observation {
  Rule rule = Rule::race;
  const Kernel* kernel = nullptr;
  std::size_t launch = 0;  // of that kernel, from 1
  Relation relation = Relation::other_actor;
  Link link = Link::none;
  std::string team;  // if both parties are in one
  Party earlier;
  Party later;
  Cell cell;
  std::string detail;

  std::size_t launches = 0;
  std::size_t most_cells = 0;  // in one launch
};

inline constexpr std::size_t most_counted_cells = 1'000'000;

class Findings {
 public:
  // Counts the cell. Returns the observation if it is new, for the caller to describe.
  Observation* add(Rule rule, SiteId earlier, SiteId later, Address address = 0,
                   const Kernel* kernel = running.kernel);
  bool has(Rule rule, SiteId earlier, SiteId later) const;
  void end_launch() { cells_.clear(); }

  const std::vector<std::unique_ptr<Observation>>& all() const { return all_; }
  bool has_any_in_launch() const { return !cells_.empty(); }

  // Blind stores of the value that a cell already has.
  std::size_t equal_stores = 0;

 private:
  using Key = std::tuple<SiteId, SiteId, Rule, const Kernel*>;

  std::vector<std::unique_ptr<Observation>> all_;
  std::map<Key, Observation*> by_sites_;
  std::map<Observation*, std::unordered_set<Address>> cells_;
};

inline Findings& findings = *new Findings;

// These describe the running launch.
Cell cell_at(Address address, std::size_t size);
Party party_at(Step step, SiteId site, AccessKind kind, Relation relation);
// Fills in both parties, of which the later is at the present step.
void describe_pair(Observation& observation, Record earlier, AccessKind earlier_kind, SiteId site,
                   AccessKind kind);
// Adds a finding of the present step alone.
Observation* add_finding_here(Rule rule, SiteId site, AccessKind kind, Address address = 0,
                              std::size_t size = 0);

}  // namespace atomicheck::race
