// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Races in a RangePolicy, in an MDRangePolicy and on std::threads.

#include <Kokkos_Core.hpp>
#include <vector>

#include "atomicheck/engine/kernel/atomic_race_test.hpp"
#include "atomicheck/engine/space/together.hpp"
#include "atomicheck/engine/target.hpp"

namespace atomicheck::detail {

// A small range would fit one block, and so one multiprocessor. The arguments can spread it.
template <class Test>
struct RaceInRange {
  Test test;
  LaunchArguments arguments;

  int indices() const {
    const int width = arguments.threads_per_block;
    if (width == 0) return arguments.threads;
    const int last = (arguments.threads - 1) / width * arguments.block_distance + width - 1;
    return (last / largest_block + 1) * largest_block;
  }

  KOKKOS_FUNCTION void operator()(int index, Tally& tally) const {
    const int width = arguments.threads_per_block;
    const int distance = arguments.block_distance;
    const int thread = width == 0 ? index : index / distance * width + index % distance;
    if (thread < arguments.threads && (width == 0 || index % distance < width)) {
      test.run(arguments, thread, tally);
    }
  }
};

template <class Execution, class Test>
Tally launch_range(const Test& test, const LaunchArguments& arguments) {
  const RaceInRange<Test> race{test, arguments};
  return launch<Execution>("atomicheck::race", race.indices(), race);
}

template <class Execution, class S, class T>
Launcher range_launcher() {
  if constexpr (is_serial<Execution>) {
    return {};
  } else {
    return {Launcher::Kind::reduction, [](const LaunchArguments& arguments) {
              return launch_range<Execution>(test_for<Execution, AtomicRaceTest<S, T>>(),
                                             arguments);
            }};
  }
}

template <class Test>
struct RaceInBox {
  KeepEachTally<Test> each;
  int height;
  int depth;

  KOKKOS_FUNCTION void operator()(int x, int y, int z = 0) const {
    each((x * height + y) * depth + z);
  }
};

template <class Execution, int rank, class Test>
Tally launch_md_range(const Test& test, const LaunchArguments& arguments) {
  // A host gives whole tiles to its threads, so there each tile is one thread of the script.
  constexpr bool on_host = runs_on_host<Execution>;
  const int last = on_host ? 2 - arguments.threads % 2 : 4;
  const int height = rank == 2 ? last : on_host ? 1 : 2;
  const int depth = rank == 2 ? 1 : last;
  const int length = (arguments.threads + height * depth - 1) / (height * depth);
  const int tile = device_tile_threads / (height * depth);

  using Policy = Kokkos::MDRangePolicy<Execution, Kokkos::Rank<rank>, Kokkos::IndexType<int>>;
  typename Policy::point_type end{};
  typename Policy::tile_type tiles{};
  for (int axis = 0; axis < rank; ++axis) {
    end[axis] = axis == 0 ? length : axis == 1 ? height : depth;
    tiles[axis] = on_host ? 1 : axis == 0 ? tile : end[axis];
  }
  Kokkos::parallel_for("atomicheck::md_range", Policy(typename Policy::point_type{}, end, tiles),
                       RaceInBox<Test>{{test, arguments}, height, depth});
  Execution().fence();
  return {};
}

template <class Execution, class S, class T, int rank>
Launcher md_range_launcher() {
  if constexpr (is_serial<Execution>) {
    return {};
  } else {
    return {Launcher::Kind::loop, [](const LaunchArguments& arguments) {
              return launch_md_range<Execution, rank>(test_for<Execution, AtomicRaceTest<S, T>>(),
                                                      arguments);
            }};
  }
}

inline Tally launch_std_threads(TestByPointer<LaunchArguments> test,
                                const LaunchArguments& arguments) {
  std::vector<Tally> tallies(arguments.threads);
  run_side_by_side(arguments.threads,
                   [&](int thread) { test.run(arguments, thread, tallies[thread]); });
  for (int thread = 1; thread < arguments.threads; ++thread) tallies[0] += tallies[thread];
  return tallies[0];
}

// Kokkos's host atomics must hold for an application's own threads, whatever the backend.
template <class S, class T>
Launcher std_thread_launcher() {
  return {Launcher::Kind::reduction, [](const LaunchArguments& arguments) {
            return launch_std_threads({AtomicRaceTest<S, T>::run}, arguments);
          }};
}

}  // namespace atomicheck::detail
