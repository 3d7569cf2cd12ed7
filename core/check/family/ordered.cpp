// The part of the family `ordering` that asks for right values and atomicity under each order.

#include <algorithm>

#include "../race.hpp"
#include "families.hpp"

namespace atomicheck::detail {
namespace {

Target under(Target target, Ordering ordering) {
  const std::string order = name_of(ordering.order);
  const std::string scope = name_of(ordering.scope);
  target.setting = ordering.setting();
  target.variant = order + '/' + scope;
  std::erase_if(target.offers,
                [&](const Offer& offer) { return !is_valid_for(offer.call.op, ordering.order); });
  const std::string arguments = order + ", " + scope;
  for (Offer& offer : target.offers) {
    offer.spelling.replace(offer.spelling.find("$3"), 2, arguments);
  }
  return target;
}

// Core scope covers one team.
Result check_in_one_team(Target target, Call call, const Effort& effort, Random& random) {
  target.teams.size = target.thread_limit = target.one_team_size();
  return check_values_and_contention(target, call, effort, random);
}

}  // namespace

void add_ordered_checks(Catalog& catalog, const Target& target, Target::Race race_in_teams,
                        bool (*exists)(Op, Ordering)) {
  for (int setting = 0; setting < order_count * scope_count; ++setting) {
    const Ordering ordering = Ordering::of(setting);
    const auto ordered = std::make_shared<Target>(under(target, ordering));
    for (Offer& offer : ordered->offers) {
      if (exists(offer.call.op, ordering)) continue;
      offer.skip_reason = "on this device desul has no " + ordered->variant + " atomic_" +
                          offer.name + " of this type";
    }
    if (ordering.scope == Scope::core) {
      ordered->race = race_in_teams;
      ordered->launch = Target::Launch::loop;
    }
    const bool alone =
        ordering.scope == Scope::caller || target.space->agents() == Space::Agents::one_thread;
    for (const Offer& offer : ordered->offers) {
      Check check =
          alone ? ordered->check("ordering", offer) : race_check(*ordered, "ordering", offer);
      check.run = [ordered, call = offer.call, alone](const Effort& effort, Random& random) {
        if (alone) return check_values(*ordered, call, brief(effort), random);
        return ordered->launch == Target::Launch::loop
                   ? check_in_one_team(*ordered, call, effort, random)
                   : check_values_and_contention(*ordered, call, effort, random);
      };
      catalog.push_back(std::move(check));
    }
  }
}

}  // namespace atomicheck::detail
