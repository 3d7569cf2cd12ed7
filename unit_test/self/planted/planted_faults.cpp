// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "unit_test/self/planted/planted_faults.hpp"

#include <algorithm>
#include <stdexcept>

#include "atomicheck/checks/calls/families.hpp"
#include "atomicheck/engine/plan/plan.hpp"
#include "atomicheck/runner/runtime.hpp"

namespace atomicheck::detail::planted {
namespace {

// The real checks of the fault's family, with only the subject replaced.
Catalog family_of(Target target, const MemoryLaunchers& launchers, const PlantedFault& fault) {
  target.subject.parameters = SubjectParameters::of(fault.faulty);
  const std::string_view family = fault.catcher.family;
  Catalog checks;
  if (family == "values") add_value_checks(checks, share(target));
  if (family == "contention") add_contention_checks(checks, share(target));
  if (family == "tearing") add_tearing_checks(checks, share(target));
  if (family == "neighbours") add_neighbour_checks(checks, share(target));
  if (family != "memory") return checks;

  add_memory_kind_checks(checks, target);
  add_scratch_checks(checks, target.launched_by(launchers.in_teams));
  add_team_shape_checks(checks, target.launched_by(launchers.in_teams));
  add_md_range_checks(checks, target.launched_by(launchers.in_three_dimensions), 3);
  add_graph_check(checks, target.launched_by(launchers.in_graph));
  add_two_sided_checks(checks, target.launched_by(launchers.on_two_instances), "two_instances");
  return checks;
}

void add_generated(std::vector<PlantedFault>& faults, const Target& target) {
  for (const ApiCall& api_call : target.subject.api) {
    const Call call = api_call.call;
    if (!can_race(target.type, call) || !api_call.skip_reason.empty()) continue;
    if (call.form != Form::discard)
      faults.push_back({"wrong_return", {wrong_return, call}, {"values"}});
    // One access that is no wider than a register is atomic however it is written.
    if (call.op != Op::load && call.op != Op::store) {
      faults.push_back({"not_atomic", {not_atomic, call}, {"contention"}});
    } else if (target.type.size > 8) {
      faults.push_back({"not_atomic", {not_atomic, call}, {"tearing"}});
    }
  }
  faults.push_back({"none", {no_fault, exchange_call}, {"values"}});
  // These have the known defect locked-and-lock-free-on-one-cell, so they are no sound control.
  const bool is_narrow = target.space->is_device()
                             ? target.space->name() == "hip" && target.type.size == 1
                             : target.type.kind == Kind::integer && target.type.size < 4;
  const bool mixes_locks = is_narrow && describe_build().kokkos_version.starts_with("4.");
  if (!mixes_locks) faults.push_back({"none", {no_fault, exchange_call}, {"contention"}});
}

}  // namespace

void add_catcher(Catalog& catalog, const Catalog& checks, const std::string& fault,
                 const std::string& operation, std::string_view variant) {
  const auto catcher = std::find_if(checks.begin(), checks.end(), [&](const Check& check) {
    return check.spec.call == operation && check.spec.variant == variant;
  });
  if (catcher == checks.end()) throw std::logic_error("no check is meant for " + fault);
  catalog.emplace_back(*catcher).spec.subject = fault;
}

void add_planted_faults(Catalog& catalog, const Target& target, const MemoryLaunchers& launchers,
                        std::vector<PlantedFault> faults) {
  add_generated(faults, target);
  for (const PlantedFault& fault : faults) {
    if (fault.catcher.where == Where::nowhere) continue;
    if (fault.catcher.where == (target.space->is_device() ? Where::host : Where::device)) continue;
    add_catcher(catalog, family_of(target, launchers, fault), fault.name,
                name_of(fault.faulty.call), fault.catcher.variant);
  }
}

}  // namespace atomicheck::detail::planted
