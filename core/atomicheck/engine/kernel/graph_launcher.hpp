// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <Kokkos_Graph.hpp>

#include "atomicheck/engine/kernel/atomic_race_test.hpp"
#include "atomicheck/engine/target.hpp"

namespace atomicheck::detail {

template <class Execution, class Test>
Tally launch_graph(const Test& test, const LaunchArguments& arguments) {
  // Blocks of one tile's size, so that a small race spans several.
  using Policy = Kokkos::RangePolicy<Execution, Kokkos::LaunchBounds<device_tile_threads>>;
  auto graph = Kokkos::Experimental::create_graph<Execution>([&](const auto& root) {
    root.then_parallel_for(Policy(0, arguments.threads, Kokkos::ChunkSize(chunk_size<Execution>)),
                           KeepEachTally<Test>{test, arguments});
  });
  Kokkos::fence();
  graph.submit();
  Kokkos::fence();
  return {};
}

// Each source file has its own copy of the address of a device's lock table, which Kokkos fills in
// at the file's first launch. Instantiate this in a file that launches nothing else.
template <class Execution, class S, class T>
Launcher graph_launcher() {
  return {Launcher::Kind::loop, [](const LaunchArguments& arguments) {
            return launch_graph<Execution>(test_for<Execution, AtomicRaceTest<S, T>>(), arguments);
          }};
}

}  // namespace atomicheck::detail
