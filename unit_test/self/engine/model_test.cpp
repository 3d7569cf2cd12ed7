// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <gtest/gtest.h>

#include <array>
#include <climits>
#include <cmath>
#include <set>

#include "atomicheck/model/edge_values.hpp"
#include "atomicheck/model/promise.hpp"
#include "unit_test/self/engine/sample_targets.hpp"

namespace atomicheck::detail {
namespace {

template <class T>
T stored(const char* type, Op op, T cell, T operand, T expected = {}) {
  const auto effect = sample_type(type).effect({op, Form::discard}, Value::of(cell),
                                               Value::of(operand), Value::of(expected));
  return effect.stored.template as<T>();
}

template <class T>
Promise promise(const char* type, Op op, T cell, T operand) {
  return promise_for(sample_type(type), op, Value::of(cell), Value::of(operand));
}

using Complex = std::array<double, 2>;

TEST(Model, KnowsTheAnswers) {
  EXPECT_EQ(stored("long_long", Op::min, 5LL, -3LL), -3);
  EXPECT_EQ(stored("long_long", Op::add, 0xffffffffLL, 1LL), 0x100000000LL);
  EXPECT_EQ(stored("int", Op::div, -7, 2), -3);
  EXPECT_EQ(stored("int", Op::mod, -7, 2), -1);
  EXPECT_EQ(stored("int", Op::rshift, -8, 1), -4);
  EXPECT_EQ(stored("int", Op::nand, 0b1100, 0b1010), ~0b1000);
  EXPECT_EQ(stored("unsigned", Op::inc_mod, 4U, 5U), 5U);
  EXPECT_EQ(stored("unsigned", Op::inc_mod, 5U, 5U), 0U);
  EXPECT_EQ(stored("unsigned", Op::dec_mod, 0U, 5U), 5U);
  EXPECT_EQ(stored("unsigned", Op::dec_mod, 9U, 5U), 5U);
  EXPECT_EQ(stored<signed char>("signed_char", Op::add, 127, 1), -128);
  EXPECT_EQ(stored("double", Op::compare_exchange, -0.0, 1.0, 0.0), 0);
  EXPECT_EQ(stored("double", Op::compare_exchange, std::nan(""), 1.0, std::nan("")), 1);
  EXPECT_EQ(stored("complex_double", Op::mul, Complex{1, 2}, Complex{3, 4}), (Complex{-5, 10}));
  EXPECT_EQ(stored("complex_double", Op::div, Complex{-5, 10}, Complex{3, 4}), (Complex{1, 2}));
}

TEST(Model, PromisesOnlyWhatIsDefined) {
  EXPECT_EQ(promise("int", Op::add, INT_MAX, 1), Promise::undefined);
  EXPECT_EQ(promise("int", Op::mod, INT_MIN, -1), Promise::undefined);
  EXPECT_EQ(promise("int", Op::lshift, 1, 32), Promise::undefined);
  EXPECT_EQ(promise<unsigned short>("unsigned_short", Op::mul, 65535, 65535), Promise::undefined);
  EXPECT_EQ(promise("unsigned", Op::add, UINT_MAX, 1U), Promise::exact);
  EXPECT_EQ(promise("double", Op::max, 3.0, std::nan("")), Promise::none);
  EXPECT_EQ(promise("double", Op::sub, HUGE_VAL, HUGE_VAL), Promise::any_nan);
  EXPECT_EQ(promise("complex_double", Op::div, Complex{1, 2}, Complex{3, 7}), Promise::bounded);
}

TEST(Model, ARealQuotientMustBeExactAndAComplexOneWithinItsBound) {
  const auto accepts = [](const char* type, auto cell, auto operand, auto got) {
    return keeps_promise(sample_type(type), Op::div, Value::of(cell), Value::of(operand),
                         Value::of(stored(type, Op::div, cell, operand)), Value::of(got));
  };
  EXPECT_TRUE(accepts("float", 1.0F, 3.0F, 0x1.555556p-2F));
  EXPECT_FALSE(accepts("float", 1.0F, 3.0F, 0x1.555554p-2F));
  EXPECT_TRUE(accepts("complex_double", Complex{-5, 10}, Complex{3, 4}, Complex{1 + 0x1p-50, 2}));
  EXPECT_FALSE(accepts("complex_double", Complex{-5, 10}, Complex{3, 4}, Complex{1 + 0x1p-47, 2}));
}

// A forgotten formula aborts.
TEST(Model, HasAFormulaForEveryOperationOfTheTable) {
  std::set<std::string_view> names;
  for (int index = 0; index < op_count; ++index) {
    const auto op = static_cast<Op>(index);
    EXPECT_TRUE(names.insert(name_of(op)).second) << name_of(op);
    for (const Target& target : sample_targets()) {
      const TypeModel& type = target.type;
      if (!type.has(op)) continue;
      const std::vector<Value> values = edge_values(type);
      const Value next = type.effect({op, Form::discard}, values[0], values[1], {}).stored;
      if (!is_invertible(op)) continue;
      EXPECT_TRUE(type.same(type.effect({inverse(op), Form::discard}, next, values[1], {}).stored,
                            values[0]))
          << name_of(op) << ' ' << type.name;
    }
  }
}

TEST(Model, JudgesComplexOperandsNearOverflowAndUnderflow) {
  for (const double size : {0x1p1000, 0x1p-950}) {
    const Complex cell{-5 * size, 10 * size};
    const Complex divisor{3 * size, 4 * size};
    EXPECT_EQ(promise("complex_double", Op::div, cell, divisor), Promise::bounded);
    EXPECT_NEAR(stored("complex_double", Op::div, cell, divisor)[1], 2, 1e-15);
    EXPECT_EQ(promise("complex_double", Op::mul, cell, divisor), Promise::none);
  }
}

TEST(Model, HasEveryPairOfBytesAndSignallingNans) {
  EXPECT_EQ(byte_pairs(sample_type("signed_char"), Op::add, 0, byte_values).size(), 65536U);
  EXPECT_EQ(byte_pairs(sample_type("signed_char"), Op::div, 0, byte_values).size(), 256U * 255);
  const std::vector<Case> cases = nan_cases(sample_type("float"));
  EXPECT_EQ(cases.at(1).operand.as<std::uint32_t>(), 0x7f800001U);
  EXPECT_EQ(cases.back().operand.as<std::uint32_t>(), 0x7fc00601U);
}

TEST(Model, NoValueCaseIsUndefinedOrUnpromised) {
  Random random(1);
  for (const Target& target : sample_targets()) {
    for (const ApiCall& api_call : target.subject.api) {
      const std::vector<Case> cases = value_cases(target.type, api_call.call.op, 200, random);
      EXPECT_GT(cases.size(), 100U) << api_call.name << ' ' << target.type.name;
      for (const Case& input : cases) {
        ASSERT_GT(promise_for(target.type, api_call.call.op, input.cell, input.operand),
                  Promise::none);
      }
    }
  }
}

}  // namespace
}  // namespace atomicheck::detail
