// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Runs the iterations of a launch without teams.

#include <fmt/ranges.h>

#include <array>
#include <cstring>

#include "race/launch/fibers.hpp"
#include "race/launch/launch.hpp"
#include "race/launch/trial.hpp"
#include "race/memory/arena.hpp"
#include "race/report/process.hpp"
#include "race/rules/accesses.hpp"

namespace atomicheck::race {
namespace {

using Point = std::array<std::int64_t, most_dimensions>;

// The iterations that have not started, and the value that they reduce into.
struct {
  std::int64_t first = 0;
  std::int64_t end = 0;
  int waiting = 0;
  void* value = nullptr;
} left;

void find_point(const RangeLaunch& launch, std::int64_t iteration, Point& point) {
  for (int place = 0; place < launch.rank - 1; ++place) {
    const int dimension = launch.first_is_fastest ? place : launch.rank - 1 - place;
    point[dimension] = launch.lower[dimension] + iteration % launch.extent[dimension];
    iteration /= launch.extent[dimension];
  }
  const int slowest = launch.first_is_fastest ? launch.rank - 1 : 0;
  point[slowest] = launch.lower[slowest] + iteration;
}

std::int64_t count_of(const RangeLaunch& launch) {
  std::int64_t count = 1;
  for (int dimension = 0; dimension < launch.rank; ++dimension)
    count *= std::max<std::int64_t>(launch.extent[dimension], 0);
  return count;
}

[[gnu::always_inline]] inline void run_iteration(const RangeLaunch& launch,
                                                 std::int64_t iteration) {
  Point point;
  find_point(launch, iteration, point);
  if (!launch.in_order || iteration == 0) actors.begin_actor(iteration);
  call_checked([&] { launch.body(launch.functor, left.value, point[0], point.data()); });
  end_actor();
}

// A launch from inside a kernel is part of the actor that made it.
void run_inside_kernel(const RangeLaunch& launch) {
  const OwnMemory value = own_memory(launch.reduction.size);
  const Reduction& reduction = launch.reduction;
  if (reduction.init != nullptr) reduction.init(reduction.reducer, value.get());
  Point point;
  for (std::int64_t iteration = 0, count = count_of(launch); iteration < count; ++iteration) {
    find_point(launch, iteration, point);
    launch.body(launch.functor, value.get(), point[0], point.data());
  }
  if (reduction.init != nullptr) reduction.finish(reduction.reducer, value.get(), reduction.result);
}

}  // namespace

void run(const RangeLaunch& launch) {
  if (is_in_launch()) return run_inside_kernel(launch);
  if (overrides.range != nullptr) return std::exchange(overrides.range, nullptr)(launch);
  const LaunchScope scope(launch, reinterpret_cast<const void*>(launch.body));
  running.range = &launch;
  const Reduction& reduction = launch.reduction;
  left = {0, count_of(launch), 0, pointer_to(arena.values(reduction.size))};
  std::memset(left.value, 0, reduction.size);
  trial::values_size = reduction.size;
  if (reduction.init != nullptr) reduction.init(reduction.reducer, left.value);

  LaunchScope::start({});
  fibers::run(1, 0, [&launch](int /*rank*/) {
    while (left.first < left.end) {
      run_iteration(launch, left.first++);
      if (left.first % 64 == 0) report_progress_of_long_launch();
    }
  });
  if (reduction.init != nullptr) reduction.finish(reduction.reducer, left.value, reduction.result);
}

bool run_another_iteration() {
  constexpr int most_waiting = 1000;
  if (left.first == left.end || left.waiting == most_waiting || running.range->in_order ||
      trial::ends_with_actor)
    return false;
  finish_last_store();
  const std::int64_t own = actors.index();
  const Calls calls = *running_calls;
  running_calls->clear();
  // From the other end, so that a chain in which each waits for the next needs no deep stack.
  run_iteration(*running.range, ++left.waiting % 2 == 1 ? --left.end : left.first++);
  --left.waiting;
  *running_calls = calls;
  actors.resume_actor(own);
  return true;
}

void name_iteration(std::int64_t index) {
  const Pause pause;
  actors.rename_actor(index);
}

std::string iteration_name(std::int64_t iteration) {
  const RangeLaunch& launch = *running.range;
  Point point;
  find_point(launch, iteration, point);
  if (launch.rank == 1) return std::to_string(point[0]);
  return fmt::format("({})", fmt::join(point.begin(), point.begin() + launch.rank, ", "));
}

}  // namespace atomicheck::race
