// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <gmock/gmock.h>

#include <cmath>
#include <cstdlib>
#include <limits>
#include <memory>

#include "atomicheck/model/random.hpp"
#include "unit_test/self/reduce_by_key/views.hpp"

namespace atomicheck::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

TEST(ReduceByKey, RefusesExtentsThatDoNotFit) {
  EXPECT_THAT(
      [] {
        reduced(Execution(), Ints{0, 1}, Doubles{5, 5, 5}, Doubles{1, 2});
      },
      ThrowsMessage<std::invalid_argument>(HasSubstr("2 keys, but 3 values")));
}

TEST(ReduceByKey, KeepsWhatNoItemReaches) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const Ints keys(50000, 1);
  const Doubles values(keys.size(), 2);
  EXPECT_TRUE(std::signbit(reduced(Execution(), keys, values, {-0.0, 0.0})[0]));
  EXPECT_THAT(reduced(Execution(), Ints{}, Doubles{}, {3.0}), ElementsAre(3));
  double unused = 0;
  EXPECT_THAT(reduced(Execution(), keys, values, {infinity, infinity}, Kokkos::Min<double>(unused)),
              ElementsAre(infinity, 2));
}

TEST(ReduceByKey, ANanNeverWinsAndHidesNoOtherValue) {
  // Runs of equal keys take another way than scattered ones.
  for (const int run : {1, 16, 700}) {
    Ints keys;
    Doubles values;
    for (int item = 0; item < 40 * 700; ++item) {
      keys.push_back(item / run % 40);
      values.push_back(item % 4 == 3 || (run == 1 && item % 3 == 0) ? 1 : std::nan(""));
    }
    EXPECT_EQ(reduced(Execution(), keys, values, Doubles(40, 5), minimum), Doubles(40, 1)) << run;
    EXPECT_EQ(reduced(Execution(), keys, values, Doubles(40, 0), maximum), Doubles(40, 1)) << run;
  }
}

TEST(ReduceByKey, WrapsNarrowIntegersAsTheirOwnSumDoes) {
  using Shorts = std::vector<std::uint16_t>;
  EXPECT_THAT(reduced(Execution(), Ints(100'000), Shorts(100'000, 65535), {0}),
              ElementsAre(2 * 65536 - 100'000));
}

struct ItemPlusColumn {
  KOKKOS_FUNCTION int operator()(std::int64_t item, int column) const {
    return static_cast<int>(item) + 10 * column;
  }
};

TEST(ReduceByKey, TakesAFunctorAndASubview) {
  const Kokkos::View<double* [4], Execution> whole("whole", 2);
  reduce_by_key(Execution(), to_view(Ints{1, 0, 1}), ItemPlusColumn(),
                Kokkos::subview(whole, Kokkos::ALL, Kokkos::pair(1, 3)));
  const auto got = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), whole);
  EXPECT_THAT((Doubles{got(0, 0), got(0, 1), got(0, 2), got(1, 1), got(1, 2), got(1, 3)}),
              ElementsAre(0, 1, 11, 2, 22, 0));
}

TEST(ReduceByKey, SumsHalvesAsFloats) {
  using Half = Kokkos::Experimental::half_t;
  const auto cells =
      reduced(Execution(), Ints(5000), std::vector<Half>(5000, Half(1.0F)), {Half(0.0F)});
  EXPECT_EQ(static_cast<float>(cells[0]), 5000);
}

TEST(ReduceByKey, TakesMoreItemsThanAnIntCounts) {
  if (sizeof(std::size_t) < 8) GTEST_SKIP() << "addresses have 32 bits";
  const auto count = static_cast<std::size_t>((std::uint64_t{1} << 31) + 5);
  using Keys = Kokkos::View<std::uint8_t*, Execution>;
  // Pages that are only read take no memory on a host.
  const std::unique_ptr<void, void (*)(void*)> zeros(std::calloc(on_host ? count : 1, 1),
                                                     [](void* start) { std::free(start); });
  ASSERT_NE(zeros, nullptr);
  const Keys keys =
      on_host ? Keys(static_cast<std::uint8_t*>(zeros.get()), count) : Keys("keys", count);
  Kokkos::deep_copy(Keys(keys.data() + count - 2, 2), 1);
  const Kokkos::View<std::int64_t*, Execution> cells("cells", 2);
  reduce_by_key(Execution(), keys, ones, cells);
  EXPECT_THAT(to_vector(cells), ElementsAre((std::int64_t{1} << 31) + 3, 2));
}

// Draws the keys, and reduces with plain atomics.
struct LargeProblem {
  Kokkos::View<int*, Execution> keys;
  Kokkos::View<int*, Execution> counts;
  int order;

  KOKKOS_FUNCTION void operator()(int item) const {
    const std::uint64_t draw = detail::scramble(item + 1);
    const std::uint64_t place = std::uint64_t(item) * counts.size() / keys.size();
    const std::uint64_t key = order == 0   ? draw
                              : order == 1 ? draw % counts.size() >> (draw >> 60)
                              : order == 2 ? place
                                           : place + draw % 99;
    keys(item) = static_cast<int>(key % counts.size());
    Kokkos::atomic_inc(&counts(keys(item)));
  }
};

// Some methods are chosen only at these sizes.
TEST(ReduceByKey, AgreesWithAtomicsOnLargeProblems) {
  const int items = (on_host ? 1 << 19 : 3 << 23) + 77;
  const Kokkos::View<double*, Execution> halves("halves", items);
  Kokkos::deep_copy(halves, 0.5);
  for (const int cells : {5000, 100'003, 600'001, 3'000'000}) {
    for (int order = 0; order < 4; ++order) {
      const LargeProblem problem{Kokkos::View<int*, Execution>("keys", items),
                                 Kokkos::View<int*, Execution>("counts", cells), order};
      Kokkos::parallel_for(Kokkos::RangePolicy<Execution>(0, items), problem);
      const Kokkos::View<int*, Execution> counts("counts", cells);
      const Kokkos::View<double*, Execution> sums("sums", cells);
      reduce_by_key(Execution(), problem.keys, ones, counts);
      reduce_by_key(Execution(), problem.keys, halves, sums);
      reduce_by_key(Execution(), problem.keys, halves, sums, reproducible);
      const Ints wanted = to_vector(problem.counts);
      EXPECT_TRUE(to_vector(counts) == wanted) << cells << " cells, order " << order;
      EXPECT_TRUE(to_vector(sums) == Doubles(wanted.begin(), wanted.end()))
          << cells << " cells, order " << order;
    }
  }
}

struct ManyNumbers {
  double items[32];

  KOKKOS_FUNCTION ManyNumbers& operator+=(const ManyNumbers& other) {
    for (int i = 0; i < 32; ++i) items[i] += other.items[i];
    return *this;
  }
};

// On a device, neither these cells nor a bin for each thread fit in scratch memory.
TEST(ReduceByKey, TakesManyCellsOfALargeStruct) {
  ManyNumbers value{};
  value.items[31] = 2;
  const std::vector<ManyNumbers> sums = reduced(
      Execution(), Ints{1999, 0, 1999}, std::vector(3, value), std::vector<ManyNumbers>(2000));
  EXPECT_EQ(sums[0].items[31], 2);
  EXPECT_EQ(sums[1999].items[31], 4);
}

}  // namespace
}  // namespace atomicheck::testing
