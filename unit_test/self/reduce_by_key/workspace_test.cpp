// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <gmock/gmock.h>

#include <thread>

#include "unit_test/self/reduce_by_key/views.hpp"

namespace atomicheck::testing {
namespace {

TEST(ReduceByKeyWorkspace, GrowsOnlyOnceAndIsNotCopied) {
  ReduceByKeyWorkspace<Execution> workspace;
  std::size_t bytes = 0;
  for (const int cells : {100, 100, 50}) {
    EXPECT_EQ(reduced(Execution(), Ints(9000, 1), Doubles(9000, 0.5), Doubles(cells), workspace,
                      reproducible)[1],
              4500);
    if (bytes == 0) bytes = workspace.bytes();
    EXPECT_EQ(workspace.bytes(), bytes);
  }
  EXPECT_GT(bytes, 0U);
  EXPECT_EQ(ReduceByKeyWorkspace<Execution>(workspace).bytes(), 0U);
  workspace = {};
  EXPECT_EQ(workspace.bytes(), 0U);
}

TEST(ReduceByKeyWorkspace, ServesCallsOnTwoInstancesAtOnce) {
  if (!detail::has_two_instances<Execution>) GTEST_SKIP() << "the space has only one instance";
  constexpr int cell_count = 1000;
  constexpr int per_cell = 1000;
  constexpr int calls = 20;
  Ints keys(cell_count * per_cell);
  for (std::size_t item = 0; item < keys.size(); ++item) keys[item] = item * 7 % cell_count;
  const auto key_view = to_view(keys);
  const std::array values{to_view(Doubles(keys.size(), 1)), to_view(Doubles(keys.size(), 2))};
  const std::array cells{to_view(Doubles(cell_count)), to_view(Doubles(cell_count))};
  const std::vector<Execution> instances = detail::halves_of(Execution(), 2);
  ReduceByKeyWorkspace<Execution> workspace;

  const auto work = [&](int side) {
    for (int call = 0; call < calls; ++call)
      reduce_by_key(instances[side], key_view, values[side], cells[side], reproducible, workspace);
  };
  std::thread other(work, 1);
  work(0);
  other.join();
  Kokkos::fence();
  EXPECT_TRUE(to_vector(cells[0]) == Doubles(cell_count, calls * per_cell));
  EXPECT_TRUE(to_vector(cells[1]) == Doubles(cell_count, 2 * calls * per_cell));
}

// On a device, each call returns while its kernels still use the workspace.
TEST(ReduceByKeyWorkspace, ServesTwoInstancesFromOneThread) {
  if (!detail::has_two_instances<Execution>) GTEST_SKIP() << "the space has only one instance";
  using Shorts = std::vector<short>;  // which are summed in the workspace
  const int items = on_host ? 1001 : (1 << 24) + 1001;
  const auto keys = to_view(Ints(items, 1));
  const std::array cells{to_view(Shorts(2)), to_view(Shorts(2))};
  const std::vector<Execution> instances = detail::halves_of(Execution(), 2);
  ReduceByKeyWorkspace<Execution> workspace;
  for (int call = 0; call < 20; ++call)
    reduce_by_key(instances[call % 2], keys, ones, cells[call % 2], workspace);
  Kokkos::fence();
  for (const auto& side : cells) EXPECT_EQ(to_vector(side), (Shorts{0, 10'010}));
}

}  // namespace
}  // namespace atomicheck::testing
