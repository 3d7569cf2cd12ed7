// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Instantiates the subjects on one share of the list of types, in every execution space.

#include <string_view>

#include "atomicheck/checks/calls/families.hpp"
#include "atomicheck/engine/kernel/atomic_fixed_cell_test.hpp"
#include "atomicheck/engine/kernel/make_target.hpp"
#include "atomicheck/engine/kernel/team_launcher.hpp"
#include "atomicheck/engine/kernel/two_sided_launchers.hpp"
#include "atomicheck/model/type_list.hpp"
#include "atomicheck/subject/atomic_view.hpp"
#include "atomicheck/subject/desul_extras.hpp"
#include "atomicheck/subject/desul_ordered.hpp"
#include "atomicheck/subject/kokkos_functions.hpp"
#include "atomicheck/subject/native.hpp"
#include "atomicheck/suite/catalog.hpp"
#include "atomicheck/suite/chosen_types.hpp"

namespace atomicheck::detail {
namespace {

template <class Execution, class Row>
constexpr bool has_type = runs_on_host<Execution> ||
                          (!Row::has(use::host_only) && device_has_type<typename Row::Type>);

template <class Execution, class Row>
struct Instantiation {
  using T = typename Row::Type;
  static constexpr bool on_device = !runs_on_host<Execution>;

  static void add_all(ChecksOfType& checks) {
    if constexpr (Row::has(use::kokkos)) add_kokkos(checks.calls);
    if constexpr (Row::has(use::view)) add_call_checks(checks.calls, target_of<AtomicView>());
    if constexpr (Row::has(use::desul)) add_call_checks(checks.calls, target_of<DesulExtras>());
    if constexpr (Row::has(use::ordered)) add_ordered(checks.ordered);
    if constexpr (Row::has(use::two_sided) && on_device) add_host_against_device(checks.two_sided);
    if constexpr (Row::has(use::native) && on_device && DeviceBackend::is_gpu) {
      add_native<Flavour::plain>(checks.native);
      add_native<Flavour::system>(checks.native);
      if constexpr (native::has_unsafe_add && !is_integer<T>) {
        add_native<Flavour::unsafe>(checks.native);
        add_native<Flavour::safe>(checks.native);
      }
    }
  }

  static Target unless_only_float(Target target) {
    if (Row().is_only_float())
      target.skip_reason = target.type.name + "_t is only float in this build";
    return target;
  }

  template <class S>
  static Target target_of() {
    return unless_only_float(make_target<Execution, S, T>(Row().name));
  }

  static void add_kokkos(Catalog& catalog) {
    using S = KokkosFunctions;
    Target target = target_of<S>();
    if constexpr (Row::has(use::fixed) && !is_serial<Execution>) {
      target.launcher.run_on_fixed_cell = race_on_fixed_cell<Execution, S, T>;
    }
    add_call_checks(catalog, target);
    // Some builds need no lock for the first, and the short list of types lacks the second.
    if (on_device &&
        (std::is_same_v<T, Kokkos::complex<double>> || std::is_same_v<T, Record<double, 4>>))
      add_divergence_check(catalog, target);

    if (Row::has(use::memory)) add_memory_kind_checks(catalog, target);
    const Target in_teams = target.launched_by(team_launcher<Execution, S, T>());
    if (Row::has(use::memory) || !is_serial<Execution>) add_scratch_checks(catalog, in_teams);
    if (Row::has(use::memory)) add_team_shape_checks(catalog, in_teams);
    if constexpr (Row::has(use::memory) && !is_serial<Execution>) {
      add_md_range_checks(catalog, target.launched_by(md_range_launcher<Execution, S, T, 2>()), 2);
      add_md_range_checks(catalog, target.launched_by(md_range_launcher<Execution, S, T, 3>()), 3);
      // Handovers are counted by values, which must be wide enough to differ.
      if constexpr (sizeof(T) >= 4) {
        add_two_sided_checks(catalog, target.launched_by(two_instance_launcher<Execution, S, T>()),
                             "two_instances");
      }
    }
    if constexpr (Row::has(use::std_threads) && is_serial<Execution>) {
      if (idle_workers_hold_the_cores) {
        target.skip_reason =
            "idle workers of Threads hold the cores; its own checks race this code";
      }
      add_std_thread_checks(catalog, target.launched_by(std_thread_launcher<S, T>()));
    }
  }

  static void add_ordered(Catalog& catalog) {
    const auto at = [](Ordering ordering, const TypeModel& type) {
      return describe_subject(DesulOrdered{ordering}, type);
    };
    const auto exists = [](Op op, Ordering ordering) {
      return !on_device || (device_has<T>(ordering.scope) && device_has<T>(op, ordering.order));
    };
    add_ordered_checks(catalog, target_of<DesulOrdered>(),
                       {at, exists, team_launcher<Execution, DesulOrdered, T>()});
  }

  // Lock-free types only: the host and the device each have a lock table of their own.
  static void add_host_against_device(Catalog& catalog) {
    using Widest = DesulAt<Order::relaxed, widest_device_scope>;
    Target target = describe_target<Execution, Widest, T>(Row().name);
    target.launcher = host_and_device_launcher<Execution, Widest, T>();
    add_host_and_device_checks(catalog, target);
  }

  template <Flavour flavour>
  static void add_native(Catalog& catalog) {
    using S = Native<flavour, T>;
    Target target = unless_only_float(describe_target<Execution, S, T>(Row().name));
    // Where every call is skipped, no kernel is worth its compile time.
    if constexpr (native::has<flavour, T>(Op::add) || is_integer<T>) target = target_of<S>();
    add_call_checks(catalog, target);
    if (!is_integer<T> || std::is_same_v<T, int>) add_memory_kind_checks(catalog, target);
  }
};

}  // namespace

template <int Share>
void add_share_of_types(std::map<int, ChecksOfType>& checks_by_row) {
  constexpr unsigned checked =
      use::calls | use::desul | use::ordered | use::two_sided | use::native;
  for_each_type<checked, Share, ATOMICHECK_SHARES>([&]<class Row>(Row /*row*/) {
    for_each_space([&]<class Execution>(std::type_identity<Execution>) {
      if constexpr (is_chosen(Row().name) && has_type<Execution, Row>) {
        Instantiation<Execution, Row>::add_all(checks_by_row[Row::place]);
      }
    });
  });
}

template void add_share_of_types<ATOMICHECK_SHARE>(std::map<int, ChecksOfType>&);

}  // namespace atomicheck::detail
