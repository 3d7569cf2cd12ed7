// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The family `memory`: the same oracles, with the cells elsewhere or the threads started otherwise.

#include <algorithm>
#include <array>
#include <functional>

#include "atomicheck/checks/calls/families.hpp"
#include "atomicheck/engine/race.hpp"

namespace atomicheck::detail {
namespace {

// Every backend has at least this much scratch memory at level 0.
constexpr std::size_t scratch_bytes = 16384;
constexpr std::size_t managed_bytes = 262144;
constexpr int most_threads_in_a_shape = 4096;

// One call of each kind that hardware carries in a way of its own.
constexpr std::array representative_calls{load_call,
                                          store_call,
                                          exchange_call,
                                          compare_exchange_call,
                                          Call{Op::add, Form::discard},
                                          fetch_add_call,
                                          Call{Op::mul, Form::op_fetch},
                                          Call{Op::min, Form::discard},
                                          Call{Op::max, Form::fetch_op},
                                          Call{Op::bit_and, Form::fetch_op},
                                          Call{Op::bit_or, Form::discard},
                                          Call{Op::bit_xor, Form::fetch_op}};
// An instruction, a loop and a swap, for conditions that concern the launch and not the memory.
constexpr std::array few_calls{Call{Op::add, Form::discard}, fetch_add_call,
                               Call{Op::mul, Form::op_fetch}, compare_exchange_call};
// Handovers are counted by values, so each call must change the cell.
constexpr std::array changing_calls{fetch_add_call, exchange_call,
                                    Call{Op::bit_xor, Form::fetch_op}};

void add_memory_checks(Catalog& catalog, const Target& target, const std::string& variant,
                       std::span<const Call> calls, const CheckBody& body) {
  const SharedTarget shared = share(target);
  for (const ApiCall& api_call : target.subject.api) {
    const Call call = api_call.call;
    if (std::find(calls.begin(), calls.end(), call) == calls.end() || !can_race(target.type, call))
      continue;
    catalog.push_back(race_check(target, "memory", api_call, variant));
    catalog.back().run = [shared, call, body](const Effort& effort, Random& random) {
      const std::string lack = shared->space->lacks(shared->conditions.memory);
      return lack.empty() ? body(*shared, call, effort, random) : Result(Outcome::skipped, lack);
    };
  }
}

Result check_briefly(const Target& target, Call call, const Effort& effort, Random& random) {
  return check_contention(target, call, scaled(effort, Workload::one_of_many), random);
}

// Warps of 64 lanes make a team twice as large, and so its race. Such GPUs have 64 KiB.
Target in_one_teams_scratch(const Target& target) {
  Target team = target.in_one_team();
  if (target.space->is_gpu() && target.space->warp_size() > 32) team.conditions.memory_limit *= 2;
  return team;
}

Result as_observed(Result result, const std::string& advice) {
  if (result.outcome != Outcome::pass && result.outcome != Outcome::fail) return result;
  return Result(
      Outcome::observed,
      (result.outcome == Outcome::pass ? "works here. " : "does not work here. ") + advice);
}

struct TeamShape {
  const char* name;
  Teams (*on_device)(int warp);
  int host_team_size;  // 0: a host has no such shape
  Nesting nesting = Nesting::thread_vector_range;
};

constexpr Teams with_vector_lanes(int warp) { return {7, warp / 4}; }

constexpr std::array team_shapes{
    TeamShape{"teams_of_one", [](int) { return Teams{1}; }, 1},
    TeamShape{"small_teams", [](int warp) { return Teams{warp - 1}; }, 2},
    TeamShape{"odd_teams", [](int warp) { return Teams{3 * warp + 5}; }, 3},
    TeamShape{"vector_lanes", with_vector_lanes, 0},
    TeamShape{"team_thread_range", with_vector_lanes, 2, Nesting::team_thread_range},
    TeamShape{"team_vector_range", with_vector_lanes, 2, Nesting::team_vector_range},
    TeamShape{"team_md_range", with_vector_lanes, 2, Nesting::team_md_range},
};

Target in_shape(Target target, const TeamShape& shape) {
  Conditions& conditions = target.conditions;
  if (target.space->is_device()) {
    conditions.teams = shape.on_device(target.space->warp_size());
    conditions.thread_limit = most_threads_in_a_shape;
  } else {
    // Whole teams only: the rest of a host's threads would start late.
    conditions.teams.size = std::min(shape.host_team_size, target.threads());
    conditions.thread_limit = target.threads() / conditions.teams.size * conditions.teams.size;
  }
  conditions.teams.nesting = shape.nesting;
  return target;
}

// For launchers whose blocks have device_tile_threads.
Target in_tiles(Target target) {
  target.conditions.teams.size = device_tile_threads;
  target.conditions.thread_limit = most_threads_in_a_shape;
  return target;
}

}  // namespace

void add_memory_kind_checks(Catalog& catalog, const Target& target) {
  if (!target.space->is_device()) return;
  for (const Memory memory : target.space->kinds_of_memory()) {
    Target placed = target;
    placed.conditions.memory = memory;
    placed.conditions.memory_limit = managed_bytes;
    placed.launcher.run_on_fixed_cell = nullptr;  // that cell is in no such memory
    add_memory_checks(catalog, placed, name_of(memory), representative_calls,
                      [](const Target& own, Call call, const Effort& effort, Random& random) {
                        return check_as_promised(own, call, effort, random,
                                                 check_values_and_contention);
                      });
  }
}

void add_scratch_checks(Catalog& catalog, const Target& target) {
  for (const int level : {0, 1}) {
    Target placed = target;
    placed.conditions.teams.scratch_level = level;
    placed.conditions.memory_limit = scratch_bytes;
    add_memory_checks(catalog, placed, "scratch" + std::to_string(level), representative_calls,
                      [](const Target& own, Call call, const Effort& effort, Random& random) {
                        return check_briefly(in_one_teams_scratch(own), call, effort, random);
                      });
  }
}

void add_team_shape_checks(Catalog& catalog, const Target& target) {
  for (const TeamShape& shape : team_shapes) {
    if (!target.space->is_device() && shape.host_team_size == 0) continue;
    const bool is_nested = shape.nesting != Nesting::thread_vector_range;
    add_memory_checks(catalog, target, shape.name,
                      is_nested ? std::span<const Call>(few_calls) : representative_calls,
                      [&shape](const Target& own, Call call, const Effort& effort, Random& random) {
                        return check_briefly(in_shape(own, shape), call, effort, random);
                      });
  }
}

void add_md_range_checks(Catalog& catalog, const Target& target, int rank) {
  add_memory_checks(catalog, in_tiles(target), "md_range" + std::to_string(rank), few_calls,
                    check_briefly);
}

void add_graph_check(Catalog& catalog, const Target& target) {
  add_memory_checks(catalog, in_tiles(target), "graph", std::array{fetch_add_call},
                    check_contention);
}

Result check_two_sides(Target target, Call call, const Effort& effort, Random& random) {
  target.conditions.thread_limit = std::min(most_threads_on_two_sides, target.threads() / 2 * 2);
  const Trial history{[](const RaceShape& shape) {
                        return plan_history(shape, Layout::one_cell, Rivals::same_call);
                      },
                      2, 2};
  return run_trials(target, call, {history}, effort, random);
}

void add_two_sided_checks(Catalog& catalog, const Target& target, const std::string& variant,
                          const std::string& advice) {
  const Memory memory = target.conditions.memory;
  Target sides = target;
  if (sides.launcher.run == nullptr) sides.skip_reason = "the backend runs one kernel at a time";
  add_memory_checks(
      catalog, sides, memory == Memory::own ? variant : variant + '/' + name_of(memory),
      changing_calls, [=](const Target& own, Call call, const Effort& effort, Random& random) {
        const Result result = check_as_promised(own, call, effort, random, check_two_sides);
        return advice.empty() ? result : as_observed(result, advice);
      });
}

void add_host_and_device_checks(Catalog& catalog, Target target) {
  for (const Memory memory : target.space->kinds_of_memory()) {
    target.conditions.memory = memory;
    if (!is_on_device(memory)) add_two_sided_checks(catalog, target, "host_and_device");
  }
}

}  // namespace atomicheck::detail
