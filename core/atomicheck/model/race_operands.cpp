// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/model/race_operands.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "atomicheck/model/edge_values.hpp"

namespace atomicheck::detail {
namespace {

// Small enough that a signed 32-bit sum still has a few bits left for each operand.
constexpr int plenty = 1 << 24;
constexpr WidestUnsigned low_bit = 1;

int bits_to_count(int count) { return static_cast<int>(std::bit_width(unsigned(count))); }

bool has_fractions(const Component& component) { return component.digits >= 24; }

}  // namespace

int capacity(const TypeModel& type, Op op) {
  const Component& component = type.component;
  const Operands rule = operation(op).operands;
  if (type.kind == Kind::user) return 1;  // nothing is known to commute
  if (rule == Operands::falling || rule == Operands::rising)
    return 8;  // only the last few updates decide the result
  if (component.is_real) {
    if (!is_additive(op)) return std::min(component.max_exponent - 4, 24);
    return 1 << std::min(component.digits - (has_fractions(component) ? 6 : 4), 24);
  }
  switch (rule) {
    case Operands::factor: return component.can_overflow() ? component.digits / 2 - 2 : plenty;
    case Operands::divisor: return component.digits / 2;
    case Operands::modulus: return 2;
    case Operands::cleared_bit:
    case Operands::set_bit: return component.bits();
    case Operands::left_shift:
    case Operands::right_shift: return component.digits - 2;
    default: return plenty;
  }
}

RaceOperands::RaceOperands(const TypeModel& type, Op op, int updates, Order order, Random& random)
    : type_(type),
      component_(type.component),
      op_(op),
      rule_(operation(op).operands),
      updates_(updates),
      commuting_(order == Order::commuting),
      random_(random),
      next_bit_(random.below(component_.bits())),
      modulus_(3 + random.below(120)) {}

Value RaceOperands::first() {
  if (type_.kind == Kind::user) return random_.pick(type_.samples);
  Value value;
  for (int component = 0; component < type_.components; ++component) {
    component_.is_real ? type_.set_real(value, component, first_real())
                       : type_.set_integer(value, component, first_integer());
  }
  return value;
}

Value RaceOperands::operand() {
  if (!is_update(op_) || type_.kind == Kind::user) return first();
  if (type_.kind == Kind::complex && !is_additive(op_)) return complex_factor();
  Value value;
  for (int component = 0; component < type_.components; ++component) {
    component_.is_real ? type_.set_real(value, component, real_operand())
                       : type_.set_integer(value, component, integer_operand());
  }
  return value;
}

WidestUnsigned RaceOperands::unsigned_below_bit(int bit) {
  return random_bits(random_) >> (int{sizeof(WidestUnsigned)} * 8 - std::max(bit, 1));
}

// Never zero, and negative half of the time where the type has a sign.
WidestUnsigned RaceOperands::signed_below_bit(int bit) {
  const WidestUnsigned magnitude = std::max(unsigned_below_bit(bit), low_bit);
  return component_.is_signed && random_.one_in(2) ? -magnitude : magnitude;
}

WidestUnsigned RaceOperands::first_integer() {
  const WidestUnsigned top = low_bit << (component_.digits - 1);
  const WidestUnsigned large = top | top >> 1 | unsigned_below_bit(component_.digits);
  const WidestUnsigned sign =
      component_.is_signed && random_.one_in(2) ? ~WidestUnsigned{} : low_bit;
  switch (rule_) {
    case Operands::summand:
      return signed_below_bit(component_.digits - (component_.can_overflow() ? 2 : 0));
    case Operands::unit_step: {  // a few steps from a carry out of the lower half
      const int half = component_.bits() / 2;
      return (signed_below_bit(half - 3) << half) + random_.below(5) - 2;
    }
    case Operands::factor: {
      if (!component_.can_overflow()) return random_bits(random_) | 1;
      const bool grows = updates_ <= capacity(type_, op_);
      return signed_below_bit(component_.digits - 1 - (grows ? 2 * updates_ : 0));
    }
    case Operands::divisor:
    case Operands::right_shift: return sign * large;
    case Operands::modulus:
    case Operands::falling: return large;
    case Operands::rising: return ~large;
    case Operands::cleared_bit:
      return ~(random_bits(random_) & random_bits(random_) & random_bits(random_));
    case Operands::set_bit:
      return random_bits(random_) & random_bits(random_) & random_bits(random_);
    case Operands::left_shift: return random_bits(random_) | 1;
    case Operands::wrap_limit: return random_.below(modulus_ + 1);
    default: return random_bits(random_);
  }
}

WidestUnsigned RaceOperands::integer_operand() {
  const auto two_or_three = [&] {
    const int magnitude = 2 + random_.below(2);
    return static_cast<WidestUnsigned>(component_.is_signed && random_.one_in(2) ? -magnitude
                                                                                 : magnitude);
  };
  // An odd step reaches every bit once before it comes round again.
  const auto fresh_bit = [&] {
    return low_bit << (next_bit_ = (next_bit_ + 5) % component_.bits());
  };
  switch (rule_) {
    case Operands::summand:
      return signed_below_bit(component_.digits -
                              (component_.can_overflow() ? 1 + bits_to_count(updates_) : 0));
    case Operands::factor:
      // Odd factors never wear a wrapping product down to zero. Two 16-bit ones must fit an int.
      if (!component_.can_overflow()) return unsigned_below_bit(component_.bits() - 1) | 3;
      return updates_ <= capacity(type_, op_) ? two_or_three() : ~WidestUnsigned{};
    case Operands::divisor: return two_or_three();
    case Operands::modulus:
      if (commuting_) return modulus_;
      return 2 + unsigned_below_bit(component_.digits - 1 - random_.below(component_.digits / 2));
    case Operands::cleared_bit: return ~fresh_bit();
    case Operands::set_bit: return fresh_bit();
    case Operands::nand_mask:
      return commuting_ ? ~WidestUnsigned{} : random_bits(random_) | fresh_bit();
    case Operands::left_shift:
    case Operands::right_shift:
      return commuting_ && 2 * updates_ > capacity(type_, op_) ? 1 : 1 + random_.below(2);
    case Operands::wrap_limit: return commuting_ ? modulus_ : modulus_ + random_.below(3);
    default: return random_bits(random_);
  }
}

long double RaceOperands::quantum() const { return has_fractions(component_) ? 0.25L : 1; }

long double RaceOperands::whole_real_below_bit(int bit) {
  const std::uint64_t bits = random_.next() >> (64 - std::clamp(bit, 1, 62));
  const auto magnitude = static_cast<std::int64_t>(std::max<std::uint64_t>(bits, 1));
  return static_cast<long double>(random_.one_in(2) ? -magnitude : magnitude);
}

long double RaceOperands::first_real() {
  if (rule_ == Operands::factor || rule_ == Operands::divisor) {
    const long double fraction = whole_real_below_bit(62) * 0x1p-62L;
    return fraction + (fraction < 0 ? -1 : 1);
  }
  const long double number = whole_real_below_bit(component_.digits - 2) * quantum();
  if (rule_ == Operands::falling) return std::abs(number) * 4;
  return rule_ == Operands::rising ? -std::abs(number) * 4 : number;
}

long double RaceOperands::real_operand() {
  if (rule_ == Operands::factor || rule_ == Operands::divisor) {
    if (commuting_ || type_.relaxed_maths) return random_.pick(std::array{2.0, -2.0, 0.5, -0.5});
    return (random_.one_in(2) ? -1 : 1) *
           (1 + whole_real_below_bit(component_.digits) /
                    std::ldexp(4.0, std::min(component_.digits, 62)));
  }
  // Sums stay multiples of the quantum that the type holds exactly, so no order rounds.
  const int headroom = is_additive(op_) ? bits_to_count(updates_) : 0;
  return whole_real_below_bit(component_.digits - 2 - headroom) * quantum();
}

// Quarter turns, and in short races powers of two: all that every formula multiplies out alike.
Value RaceOperands::complex_factor() {
  const bool scales = updates_ <= capacity(type_, op_);
  const double modulus = scales ? random_.pick(std::array{0.5, 2.0}) : 1;
  const int turns = 1 + random_.below(3);
  Value factor;
  type_.set_real(factor, turns % 2, turns == 1 ? modulus : -modulus);
  return factor;
}

}  // namespace atomicheck::detail
