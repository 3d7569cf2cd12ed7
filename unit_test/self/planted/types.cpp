// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Instantiates the planted subject on one share of its types, in the default execution space.

#include "unit_test/self/planted/launch_rank.hpp"  // before the launchers, which must see it

#include "atomicheck/engine/kernel/atomic_fixed_cell_test.hpp"
#include "atomicheck/engine/kernel/graph_launcher.hpp"
#include "atomicheck/engine/kernel/make_target.hpp"
#include "atomicheck/engine/kernel/team_launcher.hpp"
#include "atomicheck/engine/kernel/two_sided_launchers.hpp"
#include "atomicheck/model/type_list.hpp"
#include "unit_test/self/planted/planted_faults.hpp"
#include "unit_test/self/planted/subject.hpp"

namespace atomicheck::detail::planted {
namespace {

using Execution = DefaultExecution;

constexpr bool locks_do_nothing = !DeviceBackend::has_locks;

template <class T>
void add_type(Catalog& catalog, const char* name) {
  using S = PlantedSubject;
  Target target = make_target<Execution, S, T>(name);
  MemoryLaunchers launchers;
  std::vector<PlantedFault> faults = S::hand_written<T>();
  if constexpr (std::is_same_v<T, int>) {
    target.launcher.run_on_fixed_cell = race_on_fixed_cell<Execution, S, T>;
    launchers.in_three_dimensions = md_range_launcher<Execution, S, T, 3>();
  } else if constexpr (std::is_same_v<T, LongLong> || std::is_same_v<T, Long32>) {
    launchers.in_teams = team_launcher<Execution, S, T>();
  } else if constexpr (std::is_same_v<T, Double4>) {
    launchers.in_graph = graph_launcher<Execution, S, T>();
  } else if constexpr (std::is_same_v<T, double>) {
    launchers.on_two_instances = two_instance_launcher<Execution, S, T>();
    if (!has_two_instances<Execution>) {
      std::erase_if(faults,
                    [](const PlantedFault& one) { return one.catcher.variant == "two_instances"; });
    }
  }
  add_planted_faults(catalog, target, launchers, faults);
  // A race on one cell would then fail without its fault too, which shows nothing.
  if (locks_do_nothing && target.type.may_need_lock()) {
    std::erase_if(catalog, [&](const Check& check) {
      return check.spec.type == name && check.spec.family != "values" &&
             check.spec.family != "neighbours";
    });
  }
}

}  // namespace

template <int Share>
void add_types(Catalog& catalog) {
  for_each_type<use::planted, Share, ATOMICHECK_SHARES>([&]<class Row>(Row row) {
    if constexpr (!Row().is_only_float() && device_has_type<typename Row::Type>)
      add_type<typename Row::Type>(catalog, row.name);
  });
  if constexpr (Share == 0) add_held_lock_check<Execution, LockGivesUp>(catalog);
}

template void add_types<ATOMICHECK_SHARE>(Catalog&);

}  // namespace atomicheck::detail::planted
