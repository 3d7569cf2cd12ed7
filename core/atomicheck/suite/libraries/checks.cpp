// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// One cell, updated from two shared libraries.

#include "atomicheck/checks/calls/families.hpp"
#include "atomicheck/engine/kernel/make_target.hpp"
#include "atomicheck/engine/kernel/two_sided_launchers.hpp"
#include "atomicheck/engine/race.hpp"
#include "atomicheck/suite/catalog.hpp"
#include "atomicheck/suite/libraries/device_library.hpp"

namespace atomicheck::detail {
namespace {

struct TwoLibraries {
  static constexpr const char* name = "libraries";

  LibraryType type;

  static std::vector<ApiCall> api(const TypeModel& /*type*/) {
    return {function_call(fetch_add_call, "desul::atomic_", ", relaxed, device")};
  }

  template <class T>
  KOKKOS_FUNCTION T apply(Call /*call*/, [[maybe_unused]] T* cell, const T& operand,
                          const T& /*expected*/) const {
    T old = operand;
    // Each step has an operand of its own, so its address picks a library at random.
    KOKKOS_IF_ON_HOST(((scramble(reinterpret_cast<std::uintptr_t>(&operand)) % 2 == 0
                            ? fetch_add_in_a
                            : fetch_add_in_b)(type, cell, &operand, &old);))
    return old;
  }
};

template <class T>
void add_on_host(Catalog& catalog, const char* name, LibraryType type) {
  const SharedTarget target = share(make_target<HostExecution, TwoLibraries, T>(name, {type}));
  catalog.push_back(race_check(*target, "patterns", target->subject.api.front()));
  // This plan needs no exchange, which would come from a third place: this program.
  catalog.back().run = [target](const Effort& effort, Random& random) {
    const Trial trial{
        [](const RaceShape& shape) { return plan_linearizability(shape, Rivals::same_call); }};
    return run_trials(*target, fetch_add_call, {trial}, effort, random);
  };
}

template <class T, class Device = DefaultExecution>
void add_on_device(Catalog& catalog, const char* name, LibraryType type) {
  if constexpr (!runs_on_host<Device>) {
    Target target = describe_target<Device, AddInLibrary, T>(name, {type});
    target.launcher.kind = Launcher::Kind::two_kernels;
    if constexpr (ATOMICHECK_DEVICE_LIBRARIES) {
      target.launcher.run = [](const LaunchArguments& arguments) {
        return launch_on_two_instances<Device>(launch_in_a, launch_in_b, arguments);
      };
    } else {
      target.skip_reason = "with relocatable device code, it needs a shared Kokkos library";
    }
    catalog.push_back(race_check(target, "patterns", target.subject.api.front(), "two_instances"));
    catalog.back().run = [target](const Effort& effort, Random& random) {
      return check_two_sides(target, fetch_add_call, effort, random);
    };
  }
}

}  // namespace

void add_library_checks(Catalog& catalog) {
  add_on_host<int>(catalog, "int", LibraryType::integer);
  add_on_host<long double>(catalog, "long_double", LibraryType::long_double);
  add_on_host<Record<double, 4>>(catalog, "double4", LibraryType::double4);
  add_on_device<int>(catalog, "int", LibraryType::integer);
  add_on_device<Record<double, 4>>(catalog, "double4", LibraryType::double4);
}

}  // namespace atomicheck::detail
