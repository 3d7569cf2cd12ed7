// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Compiled with -ffast-math, so special numbers are made and compared as bits.

#include <gmock/gmock.h>

#include <cstring>

#include "unit_test/self/reduce_by_key/scattered.hpp"

namespace atomicheck::testing {
namespace {

template <class T, class Bits, class Option>
std::vector<Bits> reduced_bits(const Ints& keys, const std::vector<Bits>& values,
                               const std::vector<Bits>& cells, Option option) {
  const auto as_numbers = [](const Kokkos::View<Bits*, Execution>& bits) {
    return Kokkos::View<T*, Execution>(reinterpret_cast<T*>(bits.data()), bits.size());
  };
  const auto value_bits = to_view(values);
  const auto cell_bits = to_view(cells);
  reduce_by_key(Execution(), to_view(keys), as_numbers(value_bits), as_numbers(cell_bits), option);
  return to_vector(cell_bits);
}

template <class T, class Bits>
void expect_no_nan_to_win(Bits infinity) {
  const auto bits = [](T number) { return detail::keyed::copy_bits<Bits>(number); };
  const Bits sign = bits(1) ^ bits(-1);
  const Bits nan = ~sign;
  // The cell 0 gets no item, 1 only NaNs, 2 infinities too, 3 holds a NaN, and 4 gets numbers.
  const std::vector<std::vector<Bits>> taken{{nan, nan | sign, infinity + 1},
                                             {nan, infinity, infinity | sign, bits(1)},
                                             {bits(7), bits(-7)},
                                             {nan, bits(-3), nan | sign, bits(-2), bits(3), nan}};
  for (const int cell_count : {5, 300'000}) {
    for (const int run : {1, 16, 700}) {
      SCOPED_TRACE(std::to_string(cell_count) + " cells, runs of " + std::to_string(run));
      Ints keys;
      std::vector<Bits> values;
      std::vector<std::size_t> used(taken.size());
      for (int item = 0; item < 40 * 700; ++item) {
        const int kind = item / run % 4;
        keys.push_back(1 + kind);
        values.push_back(taken[kind][used[kind]++ % taken[kind].size()]);
      }
      const auto five = [&](Bits first, Bits second, Bits third, Bits fifth) {
        std::vector<Bits> cells{first, second, third, nan, fifth};
        cells.resize(cell_count);
        return cells;
      };
      const Bits zero = 0;
      EXPECT_EQ(reduced_bits<T>(keys, values, five(infinity, bits(5), zero, zero), minimum),
                five(infinity, bits(5), infinity | sign, bits(-3)));
      EXPECT_EQ(reduced_bits<T>(keys, values, five(infinity | sign, bits(5), zero, zero), maximum),
                five(infinity | sign, bits(5), infinity, bits(3)));
    }
  }
}

TEST(ReduceByKeyWithFastMath, ANanNeverWins) {
  expect_no_nan_to_win<double, std::uint64_t>(0x7ff0'0000'0000'0000);
  expect_no_nan_to_win<float, std::uint32_t>(0x7f80'0000);
}

TEST(ReduceByKeyWithFastMath, AReproducibleSumIsExact) {
  using Words = std::vector<std::uint64_t>;
  constexpr std::uint64_t large = 0x7e00'0000'0000'0000;
  constexpr std::uint64_t sign = std::uint64_t{1} << 63;
  constexpr std::uint64_t infinity = 0x7ff0'0000'0000'0000;
  // Subnormals beside numbers that cancel, and infinities of both signs.
  EXPECT_EQ(reduced_bits<double>({0, 0, 0, 1, 1},
                                 Words{large, 1, large | sign, infinity, infinity | sign},
                                 Words{2, 0}, reproducible),
            (Words{3, 0x7ff8'0000'0000'0000}));
}

TEST(ReduceByKeyWithFastMath, AReproducibleScatterIsExact) {
  using detail::keyed::copy_bits;
  constexpr std::uint64_t nan = 0x7ff8'0000'0000'0000;
  const volatile std::uint64_t unknown = nan;
  const Doubles sums =
      scattered({0, 0, 0, 1, 1}, Doubles{0x1p30, 0x3p-57, -0x1p30, 1, copy_bits<double>(+unknown)},
                Doubles(2), 1);
  EXPECT_EQ(sums[0], 0x1p-56);
  EXPECT_EQ(copy_bits<std::uint64_t>(sums[1]), nan);
}

}  // namespace
}  // namespace atomicheck::testing
