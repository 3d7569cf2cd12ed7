// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The model of merged adds must explain those, and no other wrong sum.

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <numeric>

#include "atomicheck/checks/call_sites/merged_updates.hpp"
#include "unit_test/self/engine/sample_targets.hpp"

namespace atomicheck::detail::call_sites {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();

bool explains(Use use, float first, float operand, int threads, float left,
              const std::vector<float>& results = {}, Op op = Op::add) {
  UniformUpdates updates{
      op, use, Value::of(first), Value::of(operand), Value::of(left), std::vector<int>(threads),
      {}};
  std::iota(updates.callers.begin(), updates.callers.end(), 0);
  for (const float result : results) updates.results.push_back(Value::of(result));
  return are_merged(sample_type("float"), updates);
}

TEST(MergedUpdates, ExplainAnOverflowOfTheProduct) {
  EXPECT_TRUE(explains(Use::none, -3e38F, 2e38F, 2, infinity));
  EXPECT_TRUE(explains(Use::none, 3e38F, 2e38F, 2, -infinity, {}, Op::sub));
  EXPECT_FALSE(explains(Use::none, -3e38F, 2e38F, 2, -infinity));
  EXPECT_FALSE(explains(Use::none, -3e38F, 2e38F, 2, -3e38F + 2e38F));
  EXPECT_FALSE(explains(Use::none, -3e38F, 2e38F, 2, infinity, {}, Op::max));
}

// Past 2^24 a float has only even numbers, and a tie goes to a multiple of 4.
TEST(MergedUpdates, ExplainEachOrderOfTheWavefrontsAndNoOtherSum) {
  constexpr float last = 0x1p24F;
  EXPECT_TRUE(explains(Use::none, last - 2, 1, 65, last + 64));  // 64 and then 1, which is a tie
  EXPECT_TRUE(explains(Use::none, last - 1, 1, 65, last + 64));
  EXPECT_FALSE(explains(Use::none, last - 2, 1, 65, last + 62));
  EXPECT_FALSE(explains(Use::none, last - 2, 1, 65, last + 66));
  EXPECT_FALSE(explains(Use::none, 0, 1, 128, 64));  // a lost wavefront
  // 32 of these are half of the last place of 1, so only a wavefront of 64 changes it.
  EXPECT_TRUE(explains(Use::none, 1, 0x1p-29F, 64, 1 + 0x1p-23F));
  EXPECT_TRUE(explains(Use::none, 1, 0x1p-29F, 64, 1));
}

TEST(MergedUpdates, ExplainOnlyTheResultsThatEachLaneComputes) {
  constexpr float second = -3e38F + 2e38F;
  EXPECT_TRUE(explains(Use::old_value, -3e38F, 2e38F, 3, infinity, {-3e38F, second, infinity}));
  EXPECT_TRUE(explains(Use::new_value, -3e38F, 2e38F, 2, infinity, {second, second + 2e38F}));
  EXPECT_FALSE(explains(Use::old_value, -3e38F, 2e38F, 3, infinity, {second, -3e38F, infinity}));
  EXPECT_FALSE(explains(Use::old_value, -3e38F, 2e38F, 2, infinity, {-3e38F, -3e38F}));
  // The first lane's result must not be computed as 5 + 0 × infinity.
  EXPECT_FALSE(explains(Use::old_value, 5, infinity, 2, infinity, {std::nanf(""), infinity}));
}

}  // namespace
}  // namespace atomicheck::detail::call_sites
