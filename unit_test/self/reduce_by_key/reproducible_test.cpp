// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <limits>
#include <numeric>

#include "atomicheck/model/random.hpp"
#include "unit_test/self/reduce_by_key/views.hpp"

namespace atomicheck::testing {
namespace {

using Limits = std::numeric_limits<double>;

// The exact sum, by a signed count for each power of two, rounded to nearest with ties to even.
class BitCounts {
 public:
  void add(double value) {
    int exponent = 0;
    const auto mantissa =
        static_cast<std::uint64_t>(std::ldexp(std::frexp(std::abs(value), &exponent), 53));
    for (int bit = 0; bit < 53; ++bit) {
      if ((mantissa >> bit & 1) != 0) counts_[exponent - 53 + bit - lowest] += value < 0 ? -1 : 1;
    }
  }

  double rounded(int precision, int least_exponent) const {
    std::vector<int> bits;
    const int sign = carry_through(1, bits) < 0 ? -1 : 1;
    carry_through(sign, bits);
    int top = size - 1;
    while (top > 0 && bits[top] == 0) --top;
    const int last = std::max(top - precision + 1, least_exponent - lowest);
    std::int64_t mantissa = 0;
    for (int bit = top; bit >= last; --bit) mantissa = 2 * mantissa + bits[bit];
    const bool has_more = std::count(bits.begin(), bits.begin() + last - 1, 1) != 0;
    if (bits[last - 1] == 1 && (has_more || mantissa % 2 == 1)) ++mantissa;
    return std::ldexp(static_cast<double>(sign * mantissa), last + lowest);
  }

 private:
  static constexpr int lowest = -1080;
  static constexpr int size = 2200;

  int carry_through(int sign, std::vector<int>& bits) const {
    bits.clear();
    int carry = 0;
    for (const int count : counts_) {
      carry += sign * count;
      bits.push_back(carry & 1);
      carry >>= 1;
    }
    return carry;
  }

  std::vector<int> counts_ = std::vector<int>(size);
};

// Each cell has a magnitude of its own, from subnormal to near overflow, or all are near 1.
template <class T>
void expect_exact_sums(bool is_wide) {
  using Own = std::numeric_limits<T>;
  constexpr int cell_count = 300;
  constexpr int least = Own::min_exponent - Own::digits;
  detail::Random random(is_wide ? 1 : 2);
  const auto draw = [&](int cell) {
    const int scale = is_wide ? least + cell * (Own::max_exponent - 20 - least) / cell_count : 0;
    const auto mantissa = static_cast<double>(static_cast<std::int64_t>(random.next()) >> 11);
    return static_cast<T>(std::ldexp(mantissa, scale - 52 - random.below(1 + cell % 70)));
  };
  std::vector<T> cells(cell_count);
  std::vector<BitCounts> sums(cell_count);
  for (int cell = 0; cell < cell_count; ++cell) sums[cell].add(cells[cell] = draw(cell));
  std::vector<std::pair<int, T>> items(60000);
  for (auto& [key, value] : items) {
    key = random.below(cell_count) >> random.below(3);
    sums[key].add(value = draw(key));
  }
  std::vector<T> wanted(cell_count);
  for (int cell = 0; cell < cell_count; ++cell)
    wanted[cell] = static_cast<T>(sums[cell].rounded(Own::digits, least));

  const auto expect_on = [&](const auto& exec) {
    random.shuffle(items);
    std::vector<int> keys;
    std::vector<T> values;
    for (const auto& [key, value] : items) {
      keys.push_back(key);
      values.push_back(value);
    }
    EXPECT_EQ(reduced(exec, keys, values, cells, reproducible), wanted)
        << exec.name() << " with " << exec.concurrency() << " threads";
  };
  expect_on(Execution());
#ifdef KOKKOS_ENABLE_OPENMP
  for (const int threads : {1, 2, 16}) expect_on(Kokkos::OpenMP(threads));
#endif
}

TEST(ReproducibleSum, IsTheExactSumRoundedOnceInAnyOrderAndOnAnyThreads) {
  for (const bool is_wide : {false, true}) {
    expect_exact_sums<double>(is_wide);
    expect_exact_sums<float>(is_wide);
  }
}

// The first term is what the cell holds.
template <class T = double>
T sum_of(const std::vector<T>& terms) {
  const std::vector<T> values(terms.begin() + 1, terms.end());
  return reduced(Execution(), std::vector<int>(values.size()), values, {terms[0]}, reproducible)[0];
}

TEST(ReproducibleSum, RoundsTiesToEvenAndSeesTheSmallestTerm) {
  EXPECT_EQ(sum_of({1, 0x1p-53}), 1);
  EXPECT_EQ(sum_of({1 + 0x1p-52, 0x1p-53}), 1 + 0x1p-51);
  EXPECT_EQ(sum_of({1, 0x1p-53, Limits::denorm_min()}), 1 + 0x1p-52);
  EXPECT_EQ(sum_of({-1, -0x1p-53, Limits::denorm_min()}), -1);
  EXPECT_EQ(sum_of({1e300, 1e-300, -1e300}), 1e-300);
  EXPECT_EQ(sum_of({Limits::min(), -Limits::denorm_min()}), std::nextafter(Limits::min(), 0));
  using Half = Kokkos::Experimental::half_t;
  EXPECT_EQ(static_cast<float>(sum_of<Half>({Half(2048.0F), Half(1.0F), Half(0.5F), Half(0.5F)})),
            2050);
}

TEST(ReproducibleSum, GivesNanInfinityAndZeroAsAPlainSumDoes) {
  const double infinity = Limits::infinity();
  EXPECT_EQ(sum_of({1, infinity, 2}), infinity);
  EXPECT_EQ(sum_of({-infinity, 2}), -infinity);
  EXPECT_EQ(sum_of({Limits::max(), Limits::max()}), infinity);
  EXPECT_EQ(sum_of({Limits::max(), Limits::max(), -Limits::max()}), Limits::max());
  const auto nan = std::bit_cast<std::uint64_t>(Limits::quiet_NaN());
  EXPECT_EQ(std::bit_cast<std::uint64_t>(sum_of({infinity, 1, -infinity})), nan);
  EXPECT_EQ(std::bit_cast<std::uint64_t>(sum_of({1, -std::nan("5"), infinity})), nan);
  EXPECT_TRUE(std::isnan(sum_of({std::nan(""), 1})));
  EXPECT_FALSE(std::signbit(sum_of({-3, 3})));
  EXPECT_TRUE(std::signbit(sum_of({-0.0, -0.0})));
  // Values that cancel leave a cell as it is, whatever the magnitude of another.
  for (const double other : {0.0, 1e30}) {
    for (const double old : {-0.0, -std::nan("5")}) {
      const double got = reduced(Execution(), std::vector{0, 0}, std::vector{0.3, -0.3},
                                 {old, other}, reproducible)[0];
      EXPECT_EQ(std::bit_cast<std::uint64_t>(got), std::bit_cast<std::uint64_t>(old));
    }
  }
  // One cell's NaN is no other's.
  EXPECT_EQ(reduced(Execution(), std::vector{0, 1}, std::vector{std::nan(""), 2.0}, {0.0, 1.0},
                    reproducible)[1],
            3);
}

TEST(ReproducibleSum, TakesManyCellsWithManyDigitsAPartAtATime) {
  std::vector<int> keys(800'000);
  std::iota(keys.rbegin(), keys.rend(), 0);
  std::vector<double> values(keys.begin(), keys.end());
  values.front() = 1e300;
  values.back() = 1e-300;
  ReduceByKeyWorkspace<Execution> workspace;
  EXPECT_TRUE(reduced(Execution(), keys, values, std::vector<double>(keys.size()), reproducible,
                      workspace) == std::vector<double>(values.rbegin(), values.rend()));
  EXPECT_LT(workspace.bytes(), 400U << 20);
}

}  // namespace
}  // namespace atomicheck::testing
