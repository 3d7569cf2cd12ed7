#include "plantings.hpp"

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "check/family/families.hpp"

namespace atomicheck::detail::planted {
namespace {

// The real checks of the planting's family, with only the subject replaced.
Catalog family_of(const Kernels& kernels, const Planting& planting) {
  auto target = std::make_shared<Target>(kernels.target);
  target->subject = planting.name;
  target->setting = setting_for(planting.fault, planting.call);
  Catalog checks;
  if (planting.family == "values") add_value_checks(checks, target);
  if (planting.family == "contention") add_contention_checks(checks, target);
  if (planting.family == "tearing") add_tearing_checks(checks, target);
  if (planting.family == "neighbours") add_neighbour_checks(checks, target);
  if (planting.family != "memory") return checks;

  target->race_on_fixed_cell = nullptr;
  add_memory_kind_checks(checks, *target);
  const auto add = [&](auto add_checks, Target::Race race, Target::Launch launch) {
    target->race = race;
    target->launch = launch;
    add_checks(checks, *target);
  };
  add(add_team_checks, kernels.in_teams, Target::Launch::loop);
  add(add_graph_check, kernels.in_graph, Target::Launch::loop);
  add([](Catalog& to, const Target& sides) { add_two_sided_checks(to, sides, "two_instances"); },
      kernels.on_two_instances, Target::Launch::two_kernels);
  return checks;
}

void add_generated(std::vector<Planting>& plantings, const Target& target) {
  for (const Offer& offer : target.offers) {
    const Call call = offer.call;
    const bool padding_decides = call.op == Op::compare_exchange && target.type.is_padded_struct();
    if (padding_decides || !offer.skip_reason.empty()) continue;
    if (call.form != Form::discard)
      plantings.push_back({"wrong_return", wrong_return, call, "values", ""});
    // One access that is no wider than a register is atomic however it is written.
    if (call.op != Op::load && call.op != Op::store) {
      plantings.push_back({"not_atomic", not_atomic, call, "contention", ""});
    } else if (target.type.size > 8) {
      plantings.push_back({"not_atomic", not_atomic, call, "tearing", ""});
    }
  }
  for (const char* family : {"values", "contention"}) {
    plantings.push_back({"none", no_fault, exchange_call, family, ""});
  }
}

}  // namespace

void add_plantings(Catalog& catalog, const Kernels& kernels, std::vector<Planting> plantings) {
  const Target& target = kernels.target;
  add_generated(plantings, target);
  for (const Planting& planting : plantings) {
    if (planting.where == (target.space->is_device() ? Where::host : Where::device)) continue;
    const Catalog checks = family_of(kernels, planting);
    const auto catcher = std::find_if(checks.begin(), checks.end(), [&](const Check& check) {
      return check.operation == name_of(planting.call) && check.variant == planting.variant;
    });
    if (catcher == checks.end()) throw std::logic_error("no check is meant for " + planting.name);
    catalog.push_back(*catcher);
  }
}

}  // namespace atomicheck::detail::planted
