// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <gmock/gmock.h>

#include <bit>
#include <cmath>

#include "atomicheck/model/random.hpp"
#include "unit_test/self/reduce_by_key/scattered.hpp"

namespace atomicheck::testing {
namespace {

double sum_of(const Doubles& values, double cell = 0, double bound = 1) {
  return scattered(Ints(values.size()), values, {cell}, bound)[0];
}

// With a bound of 1, values are cut to multiples of 2^-56. reduce_by_key sums those exactly.
TEST(ReproducibleScatter, GivesTheExactSumOfTheCutValuesInAnyOrderAndSpace) {
  detail::Random random(1);
  for (const int cell_count : {1, 37, 100'000}) {
    for (const int largest : {0, 4, 31}) {
      Ints keys(200'000);
      Doubles values(keys.size());
      Doubles cut(keys.size());
      for (std::size_t i = 0; i < keys.size(); ++i) {
        keys[i] = i % 2 == 0 ? random.below(cell_count) : static_cast<int>(i / 50 % cell_count);
        values[i] = std::ldexp(static_cast<double>(random.next() >> 11),
                               largest - 53 - random.below(largest + 20));
        if (random.below(8) <= keys[i] % 7) values[i] = -values[i];
        cut[i] = std::trunc(values[i] * 0x1p56) * 0x1p-56;
      }
      const Doubles zeros(cell_count);
      const Doubles wanted = reduced(Execution(), keys, cut, zeros, reproducible);
      EXPECT_TRUE(scattered(keys, values, zeros, 1) == wanted) << cell_count << ' ' << largest;
      std::ranges::reverse(keys);
      std::ranges::reverse(values);
      EXPECT_TRUE(scattered<Kokkos::DefaultHostExecutionSpace>(keys, values, zeros, 0.75) ==
                  wanted);
    }
  }
}

TEST(ReproducibleScatter, RoundsASumOfOver64BitsToEven) {
  for (const double sign : {1, -1}) {
    EXPECT_EQ(sum_of({sign * 0x1p20, sign * 0x1p-33}), sign * 0x1p20);
    EXPECT_EQ(sum_of({sign * 0x1p20, sign * 0x1p-33, sign * 0x1p-56}), sign * (0x1p20 + 0x1p-32));
    EXPECT_EQ(sum_of({sign * 0x1p20, sign * 0x3p-33}), sign * (0x1p20 + 0x1p-31));
    EXPECT_EQ(sum_of({sign * 128}), sign * 128);
    EXPECT_EQ(sum_of({sign * 256, sign * -0x1p-56}), sign * 256);
    EXPECT_EQ(sum_of(Doubles(100'000, sign)), sign * 100'000);
    EXPECT_EQ(sum_of({sign * 0x1p31, 0x1p-56, sign * -0x1p31}), 0x1p-56);
  }
}

TEST(ReproducibleScatter, KeepsInfinitiesAndHasOneNaN) {
  const double infinity = std::numeric_limits<double>::infinity();
  const auto other_nan = std::bit_cast<double>(0xfff8000000000123);
  const auto bits = [](double number) { return std::bit_cast<std::uint64_t>(number); };
  EXPECT_EQ(sum_of({1, -infinity, 1000, -infinity}, 5), -infinity);
  EXPECT_EQ(sum_of({1}, infinity), infinity);
  EXPECT_EQ(bits(sum_of({infinity, 1, -infinity})), 0x7ff8000000000000);
  EXPECT_EQ(bits(sum_of({infinity}, -infinity)), 0x7ff8000000000000);
  EXPECT_EQ(bits(sum_of({other_nan, infinity})), 0x7ff8000000000000);
  EXPECT_EQ(bits(sum_of({1}, other_nan)), bits(other_nan));
  EXPECT_EQ(bits(sum_of({0.1, -0.1}, -0.0)), bits(-0.0));
}

TEST(ReproducibleScatter, SumsFloatsAndComplexNumbers) {
  EXPECT_EQ(scattered(Ints(3), std::vector{0x1p24F, 1.0F, 1.0F}, {0.0F}, 1e3)[0], 0x1p24F + 2);
  using Complex = Kokkos::complex<double>;
  EXPECT_EQ(
      scattered(Ints(3), std::vector<Complex>{{1, 0x1p-55}, {0x1p-55, 9}, {-1, -9}}, {{}}, 1)[0],
      Complex(0x1p-55, 0x1p-55));
}

void expect_overflow(const Doubles& values) {
  const auto message = ::testing::HasSubstr("a value is over 2^32 times the bound, or a sum");
  if (on_host) {
    EXPECT_THAT([&] { sum_of(values); }, ::testing::ThrowsMessage<std::overflow_error>(message));
    return;
  }
#ifdef KOKKOS_ENABLE_SYCL  // where Kokkos::abort only prints
  EXPECT_TRUE(std::isnan(sum_of(values)));
#else
  EXPECT_DEATH(sum_of(values), message);
#endif
}

TEST(ReproducibleScatter, ReportsWhatItCannotHold) {
  expect_overflow({1, 0x1p32});
  expect_overflow(Doubles(1 << 17, 0x1p31));
  EXPECT_EQ(sum_of(Doubles(1 << 16, -0x1p31)), -0x1p47);
}

TEST(ReproducibleScatter, RefusesABoundThatIsNoMagnitude) {
  for (const double bound : {0.0, -1.0, 1e-300, 1e300, std::nan(""), HUGE_VAL})
    EXPECT_THROW(sum_of({1}, 0, bound), std::invalid_argument) << bound;
  EXPECT_EQ(sum_of({0x1p-1021, 0x1p-1022}, 0, 0x1p-965), 0x1p-1021);
  EXPECT_EQ(sum_of({0x1p981, 0x1p981}, 0, 0x1p950), 0x1p982);
}

}  // namespace
}  // namespace atomicheck::testing
