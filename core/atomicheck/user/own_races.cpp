// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/user/own_races.hpp"

#include <algorithm>
#include <functional>

#include "atomicheck/engine/race.hpp"
#include "atomicheck/engine/tripwire.hpp"

namespace atomicheck::detail {
namespace {

// There are few such checks, and a fault in one member has a far shorter window than the control.
constexpr int time_factor = 8;

bool is_blind_update(Call call) { return is_update(call.op) && call.form == Form::discard; }

// Two or three threads make one call each on a fresh cell. Where none of the calls sees the whole
// value, the members may each take another order, so only draws with one result for all orders
// count.
Script plan_few_calls(const RaceShape& shape) {
  const TypeModel& type = shape.type;
  std::vector<Call> rivals;
  for (const ApiCall& api_call : shape.target.subject.api) {
    if (can_race(type, api_call.call)) rivals.push_back(api_call.call);
  }
  const int members = std::min(shape.threads, 2 + shape.random.below(2));
  const ThreadGroups groups(shape, members, 1, shape.random.one_in(2));
  Script script = groups.blank_script();
  script.title = "one call from each thread";
  const auto operands = [&](Call call) {
    return RaceOperands(type, call.op, members, RaceOperands::Order::any, shape.random);
  };
  for (int episode = 0; episode < groups.episodes();) {
    const Value first = operands(shape.call).first();
    std::vector<ThreadCalls> parts;
    bool is_blind = true;
    for (int member = 0; member < members; ++member) {
      const Call call = member == 0 ? shape.call : shape.random.pick(rivals);
      parts.push_back({{call, operands(call).operand(), first}});
      is_blind = is_blind && is_blind_update(call);
    }
    shape.random.shuffle(parts);
    const auto sums = sums_of_linearizations(type, first, parts);
    if (!sums) continue;
    if (is_blind && std::ranges::adjacent_find(*sums, std::not_equal_to()) != sums->end()) continue;
    const std::uint32_t cell = script.add_cell(first, stride_of(Layout::per_line, type));
    add_episode(script, groups, episode, 0, cell, parts, *sums);
    groups.add_barrier(script, episode++);
  }
  return script;
}

// Host threads meet more often in a run of calls. With one operand, their order cannot matter.
Script plan_one_operand(const RaceShape& shape) {
  constexpr int calls = 8;
  const TypeModel& type = shape.type;
  const int members = std::min(shape.threads, 4);
  const ThreadGroups groups(shape, members, calls, true);
  Script script = groups.blank_script();
  script.title = "runs of one call";
  script.oracle = Oracle::total;
  for (int episode = 0; episode < groups.episodes(); ++episode) {
    RaceOperands operands(type, shape.call.op, members * calls, RaceOperands::Order::commuting,
                          shape.random);
    Value value = operands.first();
    const Invocation invocation{shape.call, operands.operand(), {}};
    const std::uint32_t cell = script.add_cell(value, stride_of(Layout::per_line, type));
    for (int step = 0; step < members * calls; ++step) {
      script.set_step(groups.thread(episode, step / calls), groups.position(episode) + step % calls,
                      cell, invocation);
      value = type.effect(shape.call, value, invocation.operand, {}).stored;
    }
    script.expect_final(cell, value);
    groups.add_barrier(script, episode);
  }
  return script;
}

Result check_own_call(const Target& target, Call call, Effort effort, Random& random) {
  std::vector<Trial> trials{{plan_few_calls}};
  if (!target.space->is_device()) {
    if (is_blind_update(call) && is_additive(call.op)) trials.push_back({plan_one_operand});
    if (has_tripwire && effort.tripwires)
      trials.push_back({.plan = plan_few_calls, .single_steps = true});
  }
  effort.race_time *= time_factor;
  return run_trials(target, call, trials, effort, random);
}

}  // namespace

void add_own_contention_checks(Catalog& catalog, const SharedTarget& target) {
  for (const ApiCall& api_call : target->subject.api) {
    const Call call = api_call.call;
    // Loads and stores take part as rivals: even a negative control of theirs loses no update.
    if (!can_race(target->type, call) || call == load_call || call == store_call) continue;
    catalog.push_back(race_check(*target, "contention", api_call));
    catalog.back().run = [target, call](const Effort& effort, Random& random) {
      return check_own_call(*target, call, effort, random);
    };
  }
}

}  // namespace atomicheck::detail
