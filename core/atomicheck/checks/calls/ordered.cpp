// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The part of the family `ordering` that asks for right values and atomicity under each order.

#include "atomicheck/checks/calls/families.hpp"
#include "atomicheck/engine/race.hpp"

namespace atomicheck::detail {
namespace {

Target under(Target target, const OrderedSubject& subject, Ordering ordering) {
  target.subject = subject.at(ordering, target.type);
  target.variant = std::string(name_of(ordering.order)) + '/' + name_of(ordering.scope);
  for (ApiCall& api_call : target.subject.api) {
    if (subject.exists(api_call.call.op, ordering)) continue;
    api_call.skip_reason = "on this device desul has no " + target.variant + " atomic_" +
                           api_call.name + " of this type";
  }
  // Core scope covers one team.
  if (ordering.scope == Scope::core) target.launcher = subject.in_teams;
  return target;
}

}  // namespace

void add_ordered_checks(Catalog& catalog, const Target& target, const OrderedSubject& subject) {
  for (int number = 0; number < ordering_count; ++number) {
    const Scope scope = Ordering::of(number).scope;
    const SharedTarget ordered = share(under(target, subject, Ordering::of(number)));
    const bool alone =
        scope == Scope::caller || target.space->agents() == Space::Agents::one_thread;
    for (const ApiCall& api_call : ordered->subject.api) {
      catalog.push_back(alone ? ordered->check("ordering", api_call)
                              : race_check(*ordered, "ordering", api_call));
      catalog.back().run = [=, call = api_call.call](const Effort& effort, Random& random) {
        if (alone)
          return check_values(*ordered, call, scaled(effort, Workload::one_of_many), random);
        return check_values_and_contention(scope == Scope::core ? ordered->in_one_team() : *ordered,
                                           call, effort, random);
      };
    }
  }
}

}  // namespace atomicheck::detail
