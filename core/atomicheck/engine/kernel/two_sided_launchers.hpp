// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Two launches at once, each with one half of a script's threads.

#include <Kokkos_Core.hpp>
#include <vector>

#include "atomicheck/engine/kernel/atomic_race_test.hpp"
#include "atomicheck/engine/space/together.hpp"
#include "atomicheck/engine/target.hpp"

namespace atomicheck::detail {

template <class Execution>
const std::vector<Execution>& two_instances() {
  static std::vector<Execution> instances;
  if (instances.empty()) {
    instances = halves_of(Execution(), most_threads_on_two_sides);
    Kokkos::push_finalize_hook([] { instances.clear(); });
  }
  return instances;
}

template <class S, class T, class Execution>
void launch_side(const Execution& instance, int side, const LaunchArguments& arguments) {
  using Policy = Kokkos::RangePolicy<Execution, Kokkos::IndexType<int>>;
  using Test = decltype(test_for<Execution, AtomicRaceTest<S, T>>());
  const int half = arguments.threads / 2;
  Kokkos::parallel_for("atomicheck::side",
                       Policy(instance, side == 0 ? 0 : half, side == 0 ? half : arguments.threads,
                              Kokkos::ChunkSize(1)),
                       KeepEachTally<Test>{test_for<Execution, AtomicRaceTest<S, T>>(), arguments});
}

template <class Execution>
using SideLauncher = void (*)(const Execution&, int side, const LaunchArguments&);

template <class Execution>
Tally launch_on_two_instances(SideLauncher<Execution> first, SideLauncher<Execution> second,
                              const LaunchArguments& arguments) {
  const std::vector<Execution>& instances = two_instances<Execution>();
  const auto start = [&](int side) {
    (side == 0 ? first : second)(instances[side], side, arguments);
  };
  Execution().fence();
  if constexpr (runs_on_host<Execution>) {
    run_side_by_side(2, start);  // a host's launch returns only when it is done
  } else {
    start(0);
    start(1);
  }
  Kokkos::fence();
  return {};
}

// Has nothing to run where the space lacks two instances.
template <class Execution, class S, class T>
Launcher two_instance_launcher() {
  if constexpr (has_two_instances<Execution>) {
    return {Launcher::Kind::two_kernels, [](const LaunchArguments& arguments) {
              return launch_on_two_instances<Execution>(launch_side<S, T>, launch_side<S, T>,
                                                        arguments);
            }};
  } else {
    return {Launcher::Kind::two_kernels};
  }
}

template <class Device, class S, class T>
Tally launch_host_against_device(const LaunchArguments& given) {
  LaunchArguments arguments = given;
  arguments.pause.host_turns = 2000;
  Device().fence();
  launch_side<S, T>(Device(), 1, arguments);
  arguments.cells = DeviceBackend::host_address(arguments.cells);
  launch_side<S, T>(HostExecution(), 0, arguments);
  Kokkos::fence();
  return {};
}

template <class Device, class S, class T>
Launcher host_and_device_launcher() {
  return {Launcher::Kind::host_and_device, launch_host_against_device<Device, S, T>};
}

}  // namespace atomicheck::detail
