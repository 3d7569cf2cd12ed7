// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/scatter.hpp"

#include <gmock/gmock.h>

#include <thread>

#include "atomicheck/model/random.hpp"
#include "unit_test/self/reduce_by_key/views.hpp"

namespace atomicheck::testing {
namespace {

using Range = Kokkos::RangePolicy<Execution>;
using Teams = Kokkos::TeamPolicy<Execution>;

template <class View>
auto on_host_copy(const View& view) {
  return Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
}

// nvcc takes no lambda in the body of a test.
template <class Layout>
void expect_vectors_in_divergent_loops() {
  constexpr int atoms = 30'000;
  const Kokkos::View<double* [3], Layout, Execution> forces("forces", atoms);
  const Scatter scatter(forces);
  for (int step = 1; step <= 2; ++step) {
    Kokkos::parallel_for(
        Range(0, atoms), KOKKOS_LAMBDA(int i) {
          const auto to = scatter.access();
          for (int n = 1; n < 9; ++n) {
            if (detail::scramble(9 * i + n) % 3 != 0)
              to((i + n * n * n) % atoms) -= {1.0, 1.0 * n, 1.0 * i};
          }
          to(i) += Kokkos::Array<double, 3>{{2, 3, 5}};
          to(i, 1) += 7;
          Kokkos::atomic_add(&forces(i / 2, 2), 1);
        });
    scatter.contribute();
  }
  Doubles wanted(3 * atoms);
  for (int i = 0; i < atoms; ++i) {
    for (int n = 1; n < 9; ++n) {
      const int j = (i + n * n * n) % atoms;
      for (int d = 0; d < 3 && detail::scramble(9 * i + n) % 3 != 0; ++d)
        wanted[3 * j + d] -= 2 * std::array{1, n, i}.at(d);
    }
    for (int d = 0; d < 3; ++d) wanted[3 * i + d] += 2 * std::array{2, 10, 5}.at(d);
    wanted[i / 2 * 3 + 2] += 2;
  }
  const auto got = on_host_copy(forces);
  for (int i = 0; i < 3 * atoms; ++i) ASSERT_EQ(got(i / 3, i % 3), wanted[i]) << i;
}

TEST(Scatter, AddsVectorsInDivergentLoopsBesideAtomics) {
  expect_vectors_in_divergent_loops<Kokkos::LayoutLeft>();
  expect_vectors_in_divergent_loops<Kokkos::LayoutRight>();
}

template <class Cells>
void add_long_vectors(const Cells& cells) {
  using T = typename Cells::non_const_value_type;
  const Scatter scatter(cells);
  Kokkos::parallel_for(
      Range(0, 6000), KOKKOS_LAMBDA(int i) {
        scatter.access()(i % 20, i / 20 % 3) += {T(1), T(2), T(3), T(4), T(5), T(6), T(7)};
      });
  scatter.contribute();
}

template <class T, class Layout>
void expect_long_vectors() {
  const Kokkos::View<T***, Layout, Execution> cells("cells", 20, 3, 7);
  add_long_vectors(cells);
  const auto got = on_host_copy(cells);
  for (int i = 0; i < 420; ++i) ASSERT_EQ(got(i / 21, i / 7 % 3, i % 7), T(100 * (1 + i % 7))) << i;
}

TEST(Scatter, TakesLongVectorsOfEachType) {
  expect_long_vectors<float, Kokkos::LayoutLeft>();
  expect_long_vectors<long long, Kokkos::LayoutRight>();
  expect_long_vectors<Kokkos::complex<double>, Kokkos::LayoutLeft>();
}

long count_in_teams(const Kokkos::View<int*, Execution>& counts) {
  const Kokkos::View<int*, Execution, Kokkos::MemoryTraits<Kokkos::Atomic>> atomic = counts;
  const Scatter scatter(atomic);
  long calls = 0;
  Kokkos::parallel_reduce(
      Teams(50, Kokkos::AUTO, on_host ? 1 : 4),
      KOKKOS_LAMBDA(const Teams::member_type& team, long& total) {
        const auto to = scatter.access();
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, 30), [&](int row) {
          Kokkos::parallel_for(Kokkos::ThreadVectorRange(team, 7),
                               [&](int i) { to(row % 2 * i)++; });
        });
        Kokkos::single(Kokkos::PerTeam(team), [&] { ++total; });
      },
      calls);
  scatter.contribute(Execution());
  return calls;
}

TEST(Scatter, WorksInTheTeamsOfAReduction) {
  const auto counts = to_view(Ints(7, 1));
  EXPECT_EQ(count_in_teams(counts), 50);
  EXPECT_EQ(to_vector(counts), (Ints{6001, 751, 751, 751, 751, 751, 751}));
}

template <class AnyScatter>
void add_ones(const AnyScatter& scatter, int count, int cells) {
  Kokkos::parallel_for(
      Range(0, count),
      KOKKOS_LAMBDA(int i) { scatter.access()(i * std::int64_t{7919} % cells) += 1; });
}

TEST(Scatter, LeavesWhatLiesBetweenItsCells) {
  const Kokkos::View<double* [2], Kokkos::LayoutRight, Execution> both("both", 1000);
  Kokkos::deep_copy(both, -1.0);
  const Scatter scatter(Kokkos::subview(both, Kokkos::ALL, 1));
  add_ones(scatter, 3000, 1000);
  scatter.contribute();
  const auto got = on_host_copy(both);
  for (int i = 0; i < 1000; ++i) ASSERT_TRUE(got(i, 0) == -1 && got(i, 1) == 2) << i;
}

TEST(Scatter, ContributesBeforeItTurnsToOtherCells) {
  const auto first = to_view(Doubles(2));
  const auto second = to_view(Doubles(3));
  Scatter<Kokkos::View<double*, Execution>> scatter;
  scatter.contribute();
  scatter.attach(to_view(Doubles()));
  scatter.attach(first);
  add_ones(scatter, 4, 2);
  scatter.attach(first);
  add_ones(scatter, 2, 2);
  scatter.attach(second);
  add_ones(scatter, 3, 3);
  scatter.contribute();
  EXPECT_EQ(to_vector(first), Doubles(2, 3));
  EXPECT_EQ(to_vector(second), Doubles(3, 1));
}

#ifndef KOKKOS_ENABLE_SYCL  // where Kokkos::abort only prints
void add_pair_to_triple() {
  const Scatter scatter(Kokkos::View<int**, Execution>("cells", 4, 3));
  Kokkos::parallel_for(
      Range(0, 1), KOKKOS_LAMBDA(int i) {
        scatter.access()(i) += {1, 2};
      });
  Kokkos::fence();
}

TEST(Scatter, RefusesAVectorOfAnotherLength) {
  EXPECT_DEATH(add_pair_to_triple(), "a vector must be as long as the cells' last dimension");
}
#endif

// With over two threads, each has a quota of pages, which these cells exhaust.
TEST(Scatter, HasNoCopyOfManyCellsForEachThread) {
  constexpr int count = 3'000'000;
  const auto cells = to_view(Doubles(count));
  const Scatter scatter(cells);
  const ReproducibleScatter exact(cells, 1);
  for (int step = 0; step < 2; ++step) {
    add_ones(scatter, count, count);
    scatter.contribute();
    add_ones(exact, count, count);
    exact.contribute();
  }
  EXPECT_TRUE(to_vector(cells) == Doubles(count, 4));
  const std::size_t for_threads = on_host ? Execution().concurrency() * (2200 << 10) : 0;
  EXPECT_LE(scatter.bytes(), 2.05 * sizeof(double) * count + for_threads);
  EXPECT_LE(exact.bytes(), 4.05 * sizeof(double) * count + for_threads);
}

TEST(Scatter, TakesMoreThreadsThanKokkosHas) {
  const Kokkos::View<long*, Kokkos::HostSpace> cells("cells", 5);
  const Scatter scatter(cells);
  for (int step = 0; step < 2; ++step) {
    std::vector<std::thread> threads(300);
    for (std::thread& thread : threads) {
      thread = std::thread([&] {
        for (int i = 0; i < 5000; ++i) scatter.access()(i % 5) += 1;
      });
    }
    for (std::thread& thread : threads) thread.join();
    scatter.contribute();
  }
  EXPECT_EQ(to_vector(cells), std::vector<long>(5, 600'000));
}

}  // namespace
}  // namespace atomicheck::testing
