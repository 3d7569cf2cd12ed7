// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The families `contention`, `tearing` and `neighbours`.

#include <algorithm>
#include <array>
#include <optional>

#include "atomicheck/checks/calls/families.hpp"
#include "atomicheck/engine/forced_interleaving.hpp"
#include "atomicheck/engine/race.hpp"
#include "atomicheck/engine/space/host_space.hpp"
#include "atomicheck/engine/tripwire.hpp"

namespace atomicheck::detail {
namespace {

constexpr int top_device_history_level = 8;  // 12 million calls a launch

Trial linearizability(Rivals rivals) {
  return {[rivals](const RaceShape& shape) { return plan_linearizability(shape, rivals); }};
}

Trial all_threads(const Target& target, Call call, Layout layout) {
  const bool grows = target.space->is_device() && call.form == Form::fetch_op;
  return {[layout](const RaceShape& shape) {
            return suits_history(shape) ? plan_history(shape, layout, Rivals::same_call)
                                        : plan_total(shape, layout);
          },
          grows                       ? top_device_history_level
          : target.space->is_device() ? 3
                                      : 2};
}

std::vector<Trial> contention_trials(const Target& target, Call call) {
  std::vector<Trial> trials;
  // Two loads, or two stores, show each other nothing.
  if (call.op != Op::load && call.op != Op::store)
    trials.push_back(linearizability(Rivals::same_call));
  trials.insert(trials.begin(), linearizability(Rivals::other_calls));
  trials.push_back(linearizability(Rivals::exchange_burst));

  if (target.type.kind == Kind::user) {
    // Its updates need not commute, and may overflow or tie after a few steps.
    if (call.form == Form::fetch_op && (!is_update(call.op) || is_additive(call.op))) {
      trials.push_back(all_threads(target, call, Layout::one_cell));
      trials.push_back(all_threads(target, call, Layout::random));
    }
    return trials;
  }
  if (is_update(call.op) || call.form == Form::fetch_op) {
    for (const Layout layout :
         {Layout::one_cell, Layout::adjacent, Layout::per_line, Layout::random}) {
      trials.push_back(all_threads(target, call, layout));
    }
    if (target.space->is_device()) trials.push_back(all_threads(target, call, Layout::some_lanes));
  }
  if (call.form == Form::fetch_op) {
    trials.push_back({[](const RaceShape& shape) {
      return plan_history(shape, Layout::one_cell, Rivals::other_calls);
    }});
  }
  if (target.launcher.run_on_fixed_cell != nullptr) trials.push_back({plan_uniform});
  return trials;
}

std::vector<Trial> unmixed_trials(const Target& target, Call call) {
  if (call.op == Op::load || call.op == Op::store) return {};
  std::vector<Trial> trials{linearizability(Rivals::same_call)};
  if (is_update(call.op) && target.type.kind != Kind::user) {
    trials.push_back({[](const RaceShape& shape) { return plan_total(shape, Layout::one_cell); }});
  }
  return trials;
}

bool uses_tripwires(const Target& target, const Effort& effort) {
  return has_tripwire && effort.tripwires && !target.space->is_device();
}

Trial single_stepped(Trial trial) {
  trial.single_steps = true;
  return trial;
}

Result check_trials(const Target& target, Call call, const std::vector<Trial>& trials,
                    const Effort& effort, Random& random) {
  Result result = run_trials(target, call, trials, effort, random);
  if (result.symptom != race_between_operations) return result;
  // So that a known clash between operations excuses no fault of this operation alone.
  const std::vector<Trial> alone = unmixed_trials(target, call);
  if (!alone.empty()) {
    Result unmixed = run_trials(target, call, alone, effort, random);
    if (unmixed.outcome == Outcome::fail) return unmixed;
  }
  // Does it take any rival but the plainest?
  if (call == exchange_call || rivals_of(result) == Names{"exchange"}) return result;
  Effort plainest = effort;
  plainest.excluded_operations |= ~bit_of(Op::exchange);
  Result paired =
      run_trials(target, call, {linearizability(Rivals::other_calls)}, plainest, random);
  return paired.outcome == Outcome::fail ? paired : result;
}

// For a cell that may lie on a tripwire, since its kind of memory is not what is checked.
Result check_call(const Target& target, Call call, const Effort& effort, Random& random) {
  std::vector<Trial> trials = contention_trials(target, call);
  if (uses_tripwires(target, effort)) {
    if (target.type.may_need_lock()) {
      trials.push_back(single_stepped(trials.front()));
    } else if (const std::optional<Result> failed =
                   fail_by_forced_interleaving(target, call, random)) {
      return *failed;
    }
  }
  return check_trials(target, call, trials, effort, random);
}

void add_single_trial_check(Catalog& catalog, const SharedTarget& target, std::string family,
                            const ApiCall& api_call, Script (*plan)(const RaceShape&),
                            Workload workload) {
  catalog.push_back(race_check(*target, std::move(family), api_call));
  catalog.back().run = [target, call = api_call.call, plan, workload](const Effort& effort,
                                                                      Random& random) {
    std::vector<Trial> trials{{plan}};
    if (uses_tripwires(*target, effort)) trials.insert(trials.begin(), single_stepped({plan}));
    return run_trials(*target, call, trials, scaled(effort, workload), random);
  };
}

// One long history at the full width of a device, for faults that are too rare for a short one.
void add_volume_check(Catalog& catalog, const SharedTarget& target, const ApiCall& api_call) {
  catalog.push_back(race_check(*target, "contention", api_call, "volume"));
  catalog.back().run = [target, call = api_call.call](const Effort& effort, Random& random) {
    return run_trials(*target, call, {all_threads(*target, call, Layout::random)},
                      scaled(effort, Workload::volume), random);
  };
}

}  // namespace

Result check_contention(const Target& target, Call call, const Effort& effort, Random& random) {
  return check_trials(target, call, contention_trials(target, call), effort, random);
}

Result check_values_and_contention(const Target& target, Call call, const Effort& effort,
                                   Random& random) {
  Result values = check_values(target, call, scaled(effort, Workload::one_of_many), random);
  Result race = check_contention(target, call, scaled(effort, Workload::one_of_many), random);
  race.evidence.merge(values.evidence);
  if (values.outcome != Outcome::fail) return race;
  // Any other symptom may be a known defect's, which must not excuse the race.
  if (race.outcome != Outcome::fail || values.symptom == "wrong-value") return values;
  race.message = values.message + '\n' + race.message;
  return race;
}

void add_contention_checks(Catalog& catalog, const SharedTarget& target) {
  for (const ApiCall& api_call : target->subject.api) {
    if (!can_race(target->type, api_call.call)) continue;
    catalog.push_back(race_check(*target, "contention", api_call));
    catalog.back().run = [target, call = api_call.call](const Effort& effort, Random& random) {
      return check_call(*target, call, effort, random);
    };
    if (api_call.call == fetch_add_call && target->space->is_device()) {
      add_volume_check(catalog, target, api_call);
    }
  }
}

void add_divergence_check(Catalog& catalog, const Target& target) {
  const auto diverging = std::make_shared<Target>(target);
  diverging->conditions.lanes_diverge = true;
  const Call call = fetch_add_call;
  catalog.push_back(race_check(target, "contention", *target.subject.find(call), "divergent"));
  catalog.back().timeout_share = 0.25;
  catalog.back().run = [diverging, call](const Effort& effort, Random& random) {
    return check_contention(*diverging, call, effort, random);
  };
}

void add_tearing_checks(Catalog& catalog, const SharedTarget& target) {
  if (target->type.size < 8 || target->subject.find(load_call) == nullptr ||
      target->subject.find(store_call) == nullptr) {
    return;
  }
  for (const Call call : {load_call, store_call, exchange_call, compare_exchange_call,
                          fetch_add_call, Call{Op::max, Form::fetch_op}}) {
    // Only of our own types is it known that a subtraction takes an addition back.
    if (call.op == Op::add && target->type.kind == Kind::user) continue;
    if (const ApiCall* api_call = target->subject.find(call)) {
      add_single_trial_check(catalog, target, "tearing", *api_call, plan_tearing,
                             Workload::tearing);
    }
  }
}

void add_neighbour_checks(Catalog& catalog, const SharedTarget& target) {
  if (target->type.size > 2 || target->type.kind == Kind::user) return;
  for (const ApiCall& api_call : target->subject.api) {
    if (can_race(target->type, api_call.call)) {
      add_single_trial_check(catalog, target, "neighbours", api_call, plan_neighbours,
                             Workload::one_of_many);
    }
  }
}

void add_race_checks(Catalog& catalog, const SharedTarget& target) {
  add_contention_checks(catalog, target);
  add_tearing_checks(catalog, target);
  add_neighbour_checks(catalog, target);
}

void add_call_checks(Catalog& catalog, const Target& target) {
  const SharedTarget shared = share(target);
  add_value_checks(catalog, shared);
  add_race_checks(catalog, shared);
}

void add_std_thread_checks(Catalog& catalog, Target target) {
  static HostSpace application_threads(target.space->name(), Space::Agents::host_threads,
                                       [] { return 4; });
  target.space = &application_threads;
  target.variant = "std_threads";
  add_race_checks(catalog, share(target));
}

}  // namespace atomicheck::detail
