// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "atomicheck/model/random.hpp"
#include "atomicheck/model/type_model.hpp"

namespace atomicheck::detail {

// The most updates of one cell for which commuting operands exist that each leave a trace in the
// final value. Past it the cell saturates, or a floating-point sum starts to round.
int capacity(const TypeModel& type, Op op);

// First values and operands for a race on one cell. However `updates` of the operands interleave
// with stores of first values, every result is defined and the same on all hardware.
class RaceOperands {
 public:
  enum class Order { any, commuting };

  RaceOperands(const TypeModel& type, Op op, int updates, Order order, Random& random);

  Value first();
  Value operand();

 private:
  WidestUnsigned first_integer();
  WidestUnsigned integer_operand();
  long double first_real();
  long double real_operand();
  Value complex_factor();

  WidestUnsigned unsigned_below_bit(int bit);
  WidestUnsigned signed_below_bit(int bit);
  long double whole_real_below_bit(int bit);
  long double quantum() const;

  const TypeModel& type_;
  const Component& component_;
  Op op_;
  Operands rule_;
  int updates_;
  bool commuting_;
  Random& random_;
  int next_bit_;
  int modulus_;
};

}  // namespace atomicheck::detail
