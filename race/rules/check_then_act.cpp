// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Finds an atomic load and a later atomic write of one cell that are wrong if another actor comes
// between them.
//
// Each actor that loads a cell and then writes it is remembered. When an unordered actor makes the
// same load, it could have come between those two calls. That is harmful
//   - if both go on to store, since one store is lost;
//   - if the first added and the second does not, since its check would have let it; or
//   - if a trial, in which the second loads what the first did, ends otherwise.

#include <algorithm>
#include <string>
#include <unordered_map>
#include <vector>

#include "race/launch/trial.hpp"
#include "race/order/synchronisation.hpp"
#include "race/rules/atomics.hpp"
#include "race/rules/findings.hpp"

namespace atomicheck::race {
namespace {

struct Check {
  Atomic load;
  Step step = 0;
  int thread = 0;
  std::string value;
};

struct CheckAndAct {
  Check check;
  SiteId act = no_site;
  AtomicKind kind = AtomicKind::store;
};

struct OpenCheck {
  Check own;
  std::optional<CheckAndAct> rival;
};

constexpr std::size_t most_open_checks = 64;
constexpr std::size_t most_remembered_cells = 1 << 18;
constexpr int most_trials = 16;  // for each load in the program

struct ChecksAndActs {
  std::vector<OpenCheck> open;
  std::unordered_map<Address, CheckAndAct> acted;
  std::unordered_map<SiteId, int> trials;
  std::optional<Check> hidden;  // the cell's true value, while a trial loads a stale one
};
ChecksAndActs& state = *new ChecksAndActs;

char* cell_of(const Atomic& atomic) { return pointer_to<char>(atomic.address); }

bool is_unordered(const CheckAndAct& rival) {
  return actors.relation_to(rival.check.step) != Relation::ordered &&
         !(synchronisation.is_used() && synchronisation.orders(rival.check.step, false));
}

void report(const CheckAndAct& rival, const char* harm) {
  const Atomic& load = rival.check.load;
  Observation* const observation =
      findings.add(Rule::check_then_act, load.site, rival.act, load.address);
  if (observation == nullptr) return;
  describe_pair(*observation, Record(rival.check.step, load.site, 0), AccessKind::atomic_read,
                rival.act, AccessKind::atomic_write);
  observation->cell = cell_at(load.address, load.size);
  observation->detail = harm;
}

bool end_alike(const trial::Outcome& a, const trial::Outcome& b) {
  return a.has_ended == b.has_ended && !trial::any_cell(a, b, [](const trial::Comparison& both) {
           return both.cell.bits != both.other;
         });
}

// Returns in three processes: twice in a trial, which ends with the actor.
void try_stale_load(const Check& own, const CheckAndAct& rival) {
  const std::optional<trial::Outcome> fresh = trial::start();
  const std::optional<trial::Outcome> stale =
      fresh && fresh->has_ended ? trial::start(&*fresh) : fresh;
  if (!stale) {
    trial::ends_with_actor = true;
    if (!fresh) return;
    state.hidden = own;
    std::ranges::copy(rival.check.value, cell_of(own.load));
  } else if (!end_alike(*fresh, *stale)) {
    state.trials[own.load.site] = most_trials;
    report(rival, "the result changes");
  }
}

}  // namespace

void note_check(const Atomic& load) {
  if (trial::is_child) return;
  actor_has_checks = true;
  OpenCheck open{{load, clock.now, actors.position().thread, {cell_of(load), load.size}}, {}};
  const auto acted = state.acted.find(load.address);
  if (acted != state.acted.end() && acted->second.check.load.site == load.site &&
      is_unordered(acted->second))
    open.rival = acted->second;

  std::erase_if(state.open, [&](const OpenCheck& earlier) {
    return earlier.own.load.address == load.address && earlier.own.thread == open.own.thread;
  });
  if (state.open.size() == most_open_checks) state.open.erase(state.open.begin());
  state.open.push_back(open);
  if (open.rival && open.rival->check.value != open.own.value &&
      state.trials[load.site]++ < most_trials)
    try_stale_load(open.own, *open.rival);
}

void end_stale_load() {
  if (!state.hidden) return;
  std::ranges::copy(state.hidden->value, cell_of(state.hidden->load));
  state.hidden.reset();
}

void note_act(const Atomic& act, bool has_changed) {
  if (trial::is_child) return;
  const auto open = std::ranges::find_if(state.open, [&](const OpenCheck& check) {
    return check.own.load.address == act.address && check.own.thread == actors.position().thread;
  });
  if (open == state.open.end()) return;
  const OpenCheck check = std::move(*open);
  state.open.erase(open);
  // The other updates tell their caller what they found, or are right in any order.
  const bool trusts_check = act.kind == AtomicKind::store || act.kind == AtomicKind::accumulate ||
                            act.kind == AtomicKind::compare_exchange;
  if (!has_changed || !trusts_check) return;
  if (act.kind == AtomicKind::store && check.rival && check.rival->kind == AtomicKind::store &&
      is_unordered(*check.rival))
    report(*check.rival, "one of their stores is lost");
  if (state.acted.size() == most_remembered_cells) state.acted.clear();
  state.acted[act.address] = {check.own, act.site, act.kind};
}

void judge_checks_of_actor() {
  for (const OpenCheck& check : state.open) {
    if (check.rival && check.rival->kind == AtomicKind::accumulate &&
        check.rival->check.step < clock.actor)
      report(*check.rival, "both pass a check that only one should");
  }
  state.open.clear();
  actor_has_checks = false;
}

void forget_checks_and_acts() {
  if (!state.acted.empty()) state.acted = {};
  state.open.clear();
  actor_has_checks = false;
}

}  // namespace atomicheck::race
