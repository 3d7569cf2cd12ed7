// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "race/report/finding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "atomicheck/support/text.hpp"
#include "race/launch/launch.hpp"
#include "race/report/symbols.hpp"
#include "race/report/wording.hpp"

namespace atomicheck::race {
namespace {

using detail::with_commas;

// An access that is all in Kokkos's own code, as in one of its algorithms, gets the launch's line.
std::string line_of(SiteId id, const Kernel& kernel) {
  if (id == no_site) return {};
  std::string line = users_line(id);
  if (line.empty()) line = users_line(kernel.site);
  return line.empty() ? address_text(id) : line;
}

struct Group {
  std::vector<const Observation*> observations;
  std::string lines[2];
};

std::vector<Group> groups_by_lines() {
  std::vector<SiteId> sites;
  for (const auto& observation : findings.all()) {
    sites.insert(sites.end(),
                 {observation->earlier.site, observation->later.site, observation->kernel->site});
    if (observation->cell.allocation) sites.push_back(observation->cell.allocation->site);
  }
  look_up(sites);

  std::vector<Group> groups;
  std::map<std::tuple<std::string, Rule, std::string, std::string>, std::size_t> places;
  for (const auto& observation : findings.all()) {
    const std::string a = line_of(observation->earlier.site, *observation->kernel);
    const std::string b = line_of(observation->later.site, *observation->kernel);
    // A compiler may make several calls of one.
    if (observation->rule == Rule::different_barriers && a == b) continue;
    const auto [place, is_new] = places.try_emplace(
        {observation->kernel->label, observation->rule, std::min(a, b), std::max(a, b)},
        groups.size());
    if (is_new) groups.push_back({{}, {a, b}});
    groups[place->second].observations.push_back(observation.get());
  }
  return groups;
}

// Another finding of the kernel tells the same fault better, or first.
bool is_explained(const Group& group, const std::vector<Group>& all) {
  const Observation& own = *group.observations.front();
  return std::ranges::any_of(all, [&](const Group& other) {
    const Observation& better = *other.observations.front();
    if (better.kernel != own.kernel) return false;
    switch (own.rule) {
      case Rule::unwritten_scratch:
        return better.rule == Rule::race && better.relation == Relation::other_thread &&
               other.lines[0] != other.lines[1] &&
               std::ranges::count(other.lines, group.lines[1]) > 0;
      case Rule::lane_local:
        return better.rule == own.rule && other.lines[0] == group.lines[0] && &other < &group;
      case Rule::scratch_overrun: return better.rule == own.rule && &other < &group;
      // After such a barrier, the threads are out of step at all others.
      case Rule::divergent_barrier:
      case Rule::different_barriers: return better.rule == Rule::nested_barrier;
      default: return false;
    }
  });
}

void add_access(Side& side, const Party& party) {
  side.reads = side.reads || party.kind == AccessKind::read;
  side.writes = side.writes || party.kind == AccessKind::write;
  if (party.kind < AccessKind::atomic_read || site(party.site).atomic == nullptr) return;
  if (side.atomic.empty() || party.kind == AccessKind::atomic_write)
    side.atomic = site(party.site).atomic;
  if (party.kind == AccessKind::atomic_write && side.party.kind == AccessKind::atomic_read)
    side.party.kind = party.kind;
}

std::array<Side, 2> sides_of(const Group& group) {
  const Observation& example = *group.observations.front();
  std::array<Side, 2> sides{Side{without_folder(group.lines[0]), example.earlier, false, false, {}},
                            Side{without_folder(group.lines[1]), example.later, false, false, {}}};
  add_access(sides[0], example.earlier);
  add_access(sides[1], example.later);
  if (example.rule != Rule::race) return sides;
  for (const Observation* observation : group.observations) {
    // One line may read one View and write another.
    if (observation->cell.allocation != example.cell.allocation) continue;
    if (group.lines[0] != group.lines[1]) {
      for (const Party* party : {&observation->earlier, &observation->later})
        add_access(sides[line_of(party->site, *example.kernel) == group.lines[0] ? 0 : 1], *party);
    } else if (observation->earlier.kind != AccessKind::read &&
               observation->later.kind != AccessKind::read) {
      for (Side& side : sides) {
        add_access(side, observation->later);
        side.reads = std::ranges::any_of(group.observations, [](const Observation* other) {
          return other->earlier.kind == AccessKind::read || other->later.kind == AccessKind::read;
        });
      }
    }
  }
  return sides;
}

std::string table_of(const std::array<Side, 2>& sides, const Wording& wording) {
  std::string actions[2];
  for (const int index : {0, 1}) {
    if (!sides[index].line.empty())
      actions[index] =
          wording.actions[index].empty() ? action_of(sides[index]) : wording.actions[index];
  }
  std::string text;
  for (const int index : {0, 1}) {
    if (sides[index].line.empty()) continue;
    text += fmt::format(
        "    {:{}}  {:{}}  {}\n", sides[index].line,
        std::max(sides[0].line.size(), sides[1].line.size()), actions[index],
        std::max(actions[0].size(), actions[1].size()),
        wording.actors[index].empty() ? text_of(sides[index].party.actor) : wording.actors[index]);
  }
  return text;
}

std::string extent_of(const Group& group) {
  std::size_t cells = 0;
  std::size_t launches = 0;
  for (const Observation* observation : group.observations) {
    cells = std::max(cells, observation->most_cells);
    launches = std::max(launches, observation->launches);
  }
  const Observation& example = *group.observations.front();
  // Each pair of sites counts its own cells, which may or may not be those of another.
  const bool may_be_more =
      cells >= most_counted_cells ||
      std::ranges::any_of(group.observations, [cells](const Observation* observation) {
        return observation->most_cells != cells;
      });
  if (example.rule == Rule::unfinished_work || example.rule == Rule::team_size ||
      (cells <= 1 && launches <= 1))
    return {};
  const std::string where = counted(launches, "launch", "launches");
  if (example.cell.size == 0) return fmt::format("  {} have this\n", where);
  return fmt::format("  {}{} in {} ha{} this\n", may_be_more ? "at least " : "",
                     counted(cells, "cell", "cells"), where, cells == 1 ? "s" : "ve");
}

Finding describe(const Group& group) {
  const Observation& example = *group.observations.front();
  const Kernel& kernel = *example.kernel;
  const std::array<Side, 2> sides = sides_of(group);
  const Wording wording = wording_of(example, sides[0], sides[1]);
  Finding finding{
      wording.rule, kernel.space, readable_label(kernel.label), {}, {}, wording.sentence, {}};
  if (example.cell.allocation != nullptr) finding.view = example.cell.allocation->label;
  for (const std::string& line : group.lines) {
    if (!line.empty()) detail::add_once(finding.lines, line);
  }
  std::ranges::sort(finding.lines);
  const std::string launch = kernel.launches == 0
                                 ? ""
                                 : fmt::format(", launch {} of {}", with_commas(example.launch),
                                               with_commas(kernel.launches));
  finding.text =
      fmt::format("{} in \"{}\"{}\n  {}\n{}  fix: {}\n{}", wording.title, finding.kernel, launch,
                  wording.sentence, table_of(sides, wording), wording.fix, extent_of(group));
  return finding;
}

}  // namespace

std::vector<Finding> describe_findings() {
  const std::vector<Group> groups = groups_by_lines();
  std::vector<Finding> all;
  for (const Group& group : groups) {
    if (!is_explained(group, groups)) all.push_back(describe(group));
  }
  return all;
}

std::string counted(std::size_t count, const char* one, const char* several) {
  return with_commas(count) + ' ' + (count == 1 ? one : several);
}

std::string without_folder(const std::string& line) { return line.substr(line.rfind('/') + 1); }

std::string readable_label(const std::string& label) {
  // A work tag follows the functor.
  if (const std::size_t slash = label.find('/'); slash != std::string::npos)
    return readable_label(label.substr(0, slash)) + '/' + readable_label(label.substr(slash + 1));
  // A short label may happen to be the mangled name of a built-in type.
  const std::string type = label.starts_with('*') ? label.substr(1) : label;
  if (type.find_first_of("0123456789") == std::string::npos) return label;
  const std::string name = detail::cxx_name(type);
  return name.empty() ? label : name;
}

}  // namespace atomicheck::race
