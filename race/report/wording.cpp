// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "race/report/wording.hpp"

#include <fmt/format.h>

#include <tuple>

#include "atomicheck/support/text.hpp"
#include "race/report/finding.hpp"
#include "race/report/view_type.hpp"

namespace atomicheck::race {
namespace {

using fmt::format;

bool changes_cell(const Side& side) {
  return side.writes || side.party.kind == AccessKind::atomic_write;
}

bool is_plain(const Side& side) { return side.reads || side.writes; }

// By file, and then by number.
bool comes_first(const Side& a, const Side& b) {
  const auto key = [](const std::string& line) {
    return std::tuple(line.substr(0, line.rfind(':')), line.size(), line);
  };
  return key(a.line) <= key(b.line);
}

std::string both(const ActorName& a, const ActorName& b) {
  if (a.noun != b.noun) return format("{} and {}", text_of(a), text_of(b));
  if (a.name != b.name) return format("{}s {} and {}", a.noun, a.name, b.name);
  return format("{} of one range and of another", text_of(a));
}

std::string in_team(const Observation& example) {
  return example.team.empty() ? "" : " of team " + example.team;
}

// How a sentence on two parties begins.
std::string cell_and_team(const Observation& example) {
  return name_of(example.cell) + (example.team.empty() ? ":" : ": in team " + example.team + ',');
}

std::string plain_lines(const Side& a, const Side& b, bool only_updates) {
  detail::Names lines;
  for (const Side* side : comes_first(a, b) ? std::array{&a, &b} : std::array{&b, &a}) {
    if (only_updates ? side->writes : is_plain(*side)) detail::add_once(lines, side->line);
  }
  return detail::listed(lines);
}

// `blames_atomics` is false where no atomic would mend it.
std::string conflict_sentence(const Observation& example, const Side& a, const Side& b,
                              bool blames_atomics) {
  const ActorName& first = a.party.actor;
  const ActorName& second = b.party.actor;
  const std::string cell = cell_and_team(example);
  if (!changes_cell(a) || !changes_cell(b)) {
    return format("{} {} {} it and {} {} it", cell, text_of(first),
                  changes_cell(a) ? "writes" : "reads", text_of(second),
                  changes_cell(b) ? "writes" : "reads");
  }
  const std::string pair = both(first, second);
  if (a.writes && b.writes && !a.reads && !b.reads)
    return format("{} {} store different values in it", cell, pair);
  if (!blames_atomics) return format("{} {} both write it", cell, pair);
  if (is_plain(a) && is_plain(b))
    return format("{} {} both update it without an atomic", cell, pair);
  const ActorName& plain = is_plain(a) ? first : second;
  return format("{} {} both update it, and {} does so without an atomic", cell, pair,
                first.noun == second.noun ? plain.name : text_of(plain));
}

std::string atomic_fix(const Side& a, const Side& b) {
  if (!changes_cell(a) || !changes_cell(b)) {
    return format("write to other memory than is read, or if any order is right, use atomics at {}",
                  plain_lines(a, b, false));
  }
  const std::string lines = plain_lines(a, b, true);
  const std::string& call = a.atomic.empty() ? b.atomic : a.atomic;
  const bool is_update = a.reads || b.reads;
  if (!is_update && call.empty())
    return format("give each a cell of its own at {}, or choose one value with an atomic", lines);
  if (!is_update) return format("move the store at {} into a launch of its own", lines);
  if (call.starts_with("atomic_")) return format("use Kokkos::{} at {}", call, lines);
  return format("use an atomic such as Kokkos::atomic_add, or a reduction, at {}", lines);
}

std::string fence_fix(const Side& a, const Side& b) {
  if (a.line == b.line) {
    return format(
        "call Kokkos::memory_fence() on both sides of {}: after the atomic that takes the lock, "
        "and before the one that frees it",
        a.line);
  }
  return format(
      "call Kokkos::memory_fence() between {} and the atomic that follows it, and between {} and "
      "the atomic before it",
      a.line, b.line);
}

// For work that each thread of a team does whole.
std::string single_fix(const Side& a, const Side& b) {
  const std::string lines = plain_lines(a, b, true);
  if (a.party.position.vector_range != 0 && b.party.position.vector_range != 0)
    return format("each thread runs the whole vector range around {}; use a TeamVectorRange",
                  lines);
  return format("put {} in Kokkos::single(Kokkos::PerTeam(team), ...), or use an atomic", lines);
}

std::string barrier_fix(const Side& a, const Side& b) {
  if (a.line == b.line)
    return format("call team.team_barrier() between the reads and the writes of {}", a.line);
  const Position& first = a.party.position;
  const Position& second = b.party.position;
  // Threads that ran ahead may have made the later access first.
  if (first.nest_number != second.nest_number) {
    const bool is_in_order = first.nest_number < second.nest_number;
    return format("call team.team_barrier() after {} and before {}", (is_in_order ? a : b).line,
                  (is_in_order ? b : a).line);
  }
  return format("call team.team_barrier() between {} and {}, and in a loop also after each round",
                (comes_first(a, b) ? a : b).line, (comes_first(a, b) ? b : a).line);
}

Wording race_wording(const Observation& example, const Side& a, const Side& b) {
  const std::string sentence = conflict_sentence(example, a, b, true);
  const std::string without_blame = conflict_sentence(example, a, b, false);
  const Position& first = a.party.position;
  const Position& second = b.party.position;
  const bool is_passed_on = example.link == Link::flag ||
                            (example.link == Link::counter && changes_cell(a) != changes_cell(b));
  // With an atomic at one side, the cell is the counter, and not data that it guards.
  if (is_passed_on && is_plain(a) && is_plain(b)) {
    return {"fence", "MISSING FENCE", without_blame + ", and only relaxed atomics come between",
            fence_fix(a, b)};
  }
  if (example.relation == Relation::other_lane) {
    return {"lanes", "RACE BETWEEN LANES", sentence, atomic_fix(a, b)};
  }
  const bool is_one_construct =
      first.nest == second.nest && first.nest_number == second.nest_number;
  const bool is_update = changes_cell(a) && changes_cell(b) && (a.reads || b.reads);
  if (example.relation == Relation::other_actor || (is_one_construct && first.nest != Nest::none))
    return {"race", "RACE", sentence, atomic_fix(a, b)};
  if (is_one_construct && (a.line == b.line ? changes_cell(a) && changes_cell(b) : is_update))
    return {"race", "RACE", sentence, single_fix(a, b)};
  return {"barrier", "MISSING BARRIER", without_blame + ", with no barrier between",
          barrier_fix(a, b)};
}

Wording team_size_wording(const Observation& example, const Side& b) {
  Wording wording{"team_size",
                  "RESULT DEPENDS ON THE TEAM SIZE",
                  format("{}: {}", name_of(example.cell), example.detail),
                  format("if one thread should do it, put {} in "
                         "Kokkos::single(Kokkos::PerTeam(team), ...); if it uses a local variable, "
                         "of which each thread has its own, reduce or broadcast that",
                         b.line),
                  {},
                  {"", "last"}};
  if (b.party.site == example.kernel->site) {
    wording.fix = "no thread of the larger team writes it; divide the work with a TeamThreadRange";
    wording.actions[1] = "launches";
    wording.actors[1] = "the kernel";
  }
  return wording;
}

Wording barrier_wording(const Observation& example, const Side& a, const Side& b) {
  const std::string waiter = text_of(b.party.actor) + in_team(example);
  Wording wording{
      "divergence",
      "DIVERGENT BARRIER",
      "",
      format("have all threads of the team reach {}, outside any condition on the thread", b.line),
      {"waits", "waits"}};
  if (example.rule == Rule::divergent_barrier) {
    wording.sentence =
        format("{} waits for {}, which ends without coming", waiter, text_of(a.party.actor));
  } else if (example.rule == Rule::different_barriers) {
    wording.sentence = format("{}{} wait at different barriers", both(a.party.actor, b.party.actor),
                              in_team(example));
    wording.fix =
        format("wait at one barrier for both {} and {}, outside the condition", a.line, b.line);
  } else {
    wording.sentence =
        "a barrier or a collective stands inside a nested range, so at some sizes "
        "not all threads reach it";
    wording.fix = format("split the range in two at {}, and wait between the parts", b.line);
  }
  return wording;
}

Wording unfinished_wording(const Observation& example, const Side& a, const Side& b) {
  const std::string& what = a.party.actor.noun;
  const std::string cell = example.cell.allocation != nullptr ? name_of(example.cell)
                           : what == "reduction"              ? "the reduction's result"
                                                              : example.cell.description;
  // The later side may be a kernel too.
  const std::string work = what == "deep_copy"
                               ? "the deep_copy"
                               : format("\"{}\"", readable_label(example.kernel->label));
  return {
      "unfinished",
      "MISSING WAIT",
      format("{}: {} {} it while the {} that {} it may still be running", cell, b.party.actor.noun,
             b.writes ? "writes" : "reads", what, a.writes ? "writes" : "reads"),
      format("call fence() on the instance of {}, or Kokkos::fence(), before {}", work, b.line),
      {},
      {"the " + what, b.party.actor.noun}};
}

}  // namespace

std::string text_of(const ActorName& actor) {
  return actor.name.empty() ? actor.noun : actor.noun + ' ' + actor.name;
}

std::string action_of(const Side& side) {
  detail::Names actions;
  if (side.reads) actions.emplace_back("reads");
  if (side.writes) actions.emplace_back("writes");
  if (!side.atomic.empty()) actions.push_back(side.atomic);
  return detail::listed(actions);
}

Wording wording_of(const Observation& example, const Side& a, const Side& b) {
  const std::string cell = name_of(example.cell);
  const std::string actor = text_of(b.party.actor) + in_team(example);
  const std::string pair = both(a.party.actor, b.party.actor) + in_team(example);
  switch (example.rule) {
    case Rule::race: return race_wording(example, a, b);
    case Rule::atomic_sizes:
      return {
          "race", "RACE",
          format("{}: {} use atomics of {} and of {} bytes on it, which do not exclude each other",
                 cell, pair, site(a.party.site).size, site(b.party.site).size),
          "update it through one type at both lines"};
    case Rule::check_then_act:
      return {
          "check_then_act",
          "CHECK THEN ACT",
          format("{}: {} may both load it before either writes it, and then {}", cell, pair,
                 example.detail),
          format("check and write in one atomic at {}, such as atomic_max, atomic_fetch_add, or "
                 "atomic_compare_exchange in a loop",
                 b.line),
          {},
          {"each of them", "each of them"}};
    case Rule::bounds:
      return {"bounds", "WRITE OUTSIDE A VIEW",
              format("{}: {} writes it, and the View has {} bytes", cell, actor,
                     detail::with_commas(example.cell.allocation->size)),
              format("check the index at {}", b.line)};
    case Rule::wait:
      return {"wait", "WAIT FOR ANOTHER ITERATION",
              format("{}: {} waits for a later iteration to write it, and Kokkos does not promise "
                     "that one runs meanwhile",
                     cell, actor),
              format("split the kernel in two at {}, or use a WorkGraphPolicy", b.line)};
    case Rule::deadlock:
      return {
          "wait", "ENDLESS WAIT",
          format("{}: {} waits for it to change, and nothing that is sure to run changes it, so "
                 "the program was stopped",
                 cell, actor),
          format("split the kernel in two at {}, or free what it waits for", b.line)};
    case Rule::every_lane:
      return {"lanes",
              "MISSING SINGLE",
              format("{}: every lane of {} updates it, since the line is in no vector range", cell,
                     example.team.empty() ? actor : "a thread" + in_team(example)),
              format("put {} in Kokkos::single(Kokkos::PerThread(team), ...), or in a vector range",
                     b.line),
              {"", b.atomic.empty() ? "reads and writes" : ""},
              {"", "every lane"}};
    case Rule::lane_local:
      return {"lanes", "LOCAL VARIABLE SHARED BY LANES",
              format("a local variable: {} writes it and {} reads it, but on a GPU each lane has a "
                     "copy of its own",
                     text_of(a.party.actor), text_of(b.party.actor)),
              format("make the vector range at {} a parallel_reduce, or declare the variable in it",
                     a.line)};
    case Rule::team_size: return team_size_wording(example, b);
    case Rule::divergent_barrier:
    case Rule::different_barriers:
    case Rule::nested_barrier: return barrier_wording(example, a, b);
    case Rule::unwritten_scratch:
      return {"scratch", "UNWRITTEN SCRATCH",
              format("{}: {} reads it before the team has written it", cell, actor),
              format("give it a value, and call team.team_barrier(), before {}", b.line)};
    case Rule::scratch_overrun:
      return {
          "scratch", "TOO LITTLE SCRATCH",
          format("{}: {} uses it, and the launch asked for {} bytes", cell, actor, example.detail),
          "give set_scratch_size the shmem_size() of every scratch View"};
    case Rule::tokens_exhausted:
      return {"token",
              "NO FREE TOKEN",
              format("{} asks for a token while all are held", actor),
              format("release each token that {} acquires, or make more of them", b.line),
              {"", "acquires"}};
    case Rule::unfinished_work: return unfinished_wording(example, a, b);
  }
  return {};
}

}  // namespace atomicheck::race
