// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// What a vendor promises is judged. What it does not is observed, in words that warn.

#include <algorithm>

#include "atomicheck/checks/calls/families.hpp"
#include "atomicheck/engine/cases.hpp"
#include "atomicheck/engine/plan/plan.hpp"
#include "atomicheck/hardware/memory_promises.hpp"
#include "atomicheck/model/edge_values.hpp"

namespace atomicheck::detail {
namespace {

const MemoryPromise& promise_in_memory(const Target& target, Op op) {
  const Memory memory = target.conditions.memory;
  const Link link = target.space->link_to(memory);
  const bool crosses_link = target.launcher.has_two_sides() && link != Link::local;
  return promise_of({target.space->architecture(), memory, link,
                     crosses_link ? Scope::node : Scope::device,
                     instruction_for(target.subject.name, target.type, op)});
}

bool never_changes_the_cell(const Target& target, Call call, Random& random) {
  if (target.run_cases == nullptr || call.op == Op::load) return false;
  const std::vector<Case> cases = value_cases(target.type, call.op, 0, random);
  const std::vector<CaseResult> results = CaseRun(target, call, cases).results();
  return std::equal(cases.begin(), cases.end(), results.begin(),
                    [&](const Case& input, const CaseResult& result) {
                      return target.type.same(input.cell, result.got.stored);
                    });
}

}  // namespace

Result check_as_promised(const Target& target, Call call, const Effort& effort, Random& random,
                         const CheckBody& check) {
  using Is = MemoryPromise::Is;
  const MemoryPromise& promise = promise_in_memory(target, call.op);
  if (promise.is == Is::unshared) return Result(Outcome::skipped, promise.reason);

  // A rival that does nothing would fail the race of a call that is sound. Every race needs
  // the exchange, and where that is not promised, nothing is.
  Effort own = effort;
  for (const ApiCall& rival : target.subject.api) {
    const Op op = rival.call.op;
    if (op != call.op && op != Op::exchange && promise_in_memory(target, op).is != Is::atomic)
      own.excluded_operations |= bit_of(op);
  }
  if (promise.is == Is::atomic) return check(target, call, own, random);

  // The gate compares observations between releases, so their words depend on no seed.
  const auto say = [&](Outcome outcome, const char* what) {
    return Result(outcome, target.type.name + ' ' + std::string(name_of(call.op)) + ' ' + what +
                               ". " + promise.reason + " (" + promise.source + ").");
  };
  if (never_changes_the_cell(target, call, random))
    return say(Outcome::observed, "does nothing here");
  switch (check(target, call, own, random).outcome) {
    case Outcome::pass: return say(Outcome::observed, "works here, but is not promised");
    case Outcome::fail: return say(Outcome::observed, "is not atomic here");
    default: return say(Outcome::skipped, "is not promised here, and its threads hardly met");
  }
}

}  // namespace atomicheck::detail
