// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/model/edge_values.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "atomicheck/model/promise.hpp"

namespace atomicheck::detail {
namespace {

std::vector<WidestUnsigned> edge_integers(const Component& component) {
  std::vector<WidestUnsigned> numbers;
  for (const int small : {5, -3, 0, 1, -1, 2, 7, -8, 100}) numbers.push_back(small);
  const WidestUnsigned one = 1;
  const WidestUnsigned sign_bit = one << (component.bits() - 1);
  numbers.insert(numbers.end(), {sign_bit, sign_bit + 1, sign_bit - 1, sign_bit - 2});
  // Carries from one byte, word or half to the next, and the first that float and double lose.
  for (const int bit : {8, 16, 24, 31, 32, 53, 63, 64}) {
    if (bit >= component.bits() - 1) break;
    numbers.insert(numbers.end(), {(one << bit) - 1, one << bit, -(one << bit) - 1});
  }
  WidestUnsigned distinct_bytes = 0;
  for (int byte = 1; byte <= component.size; ++byte)
    distinct_bytes = distinct_bytes << 8 | byte * 0x13;
  numbers.insert(numbers.end(), {distinct_bytes, ~distinct_bytes});
  return numbers;
}

std::vector<long double> edge_reals(const Component& component) {
  using Limits = std::numeric_limits<long double>;
  const long double epsilon = std::ldexp(1.0L, 1 - component.digits);
  const long double largest = std::ldexp(2 - epsilon, component.max_exponent - 1);
  const long double least_normal = std::ldexp(1.0L, 3 - component.max_exponent - 1);
  // clang-format off
  return {5, -3, 0, -0.0L, 1, -1, 2, 0.5L, -0.75L, 7, 10, 0.1L, -1.0L / 3,
          1 + epsilon, epsilon / 2, 2 / epsilon - 1, -2 / epsilon,  // every digit counts
          0x1p32L + 1, largest, -largest, least_normal, -least_normal * epsilon,
          Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN(), -std::nanl("0x5a5a5a5a5a5a5a5")};
  // clang-format on
}

// A sample, or what a race of a few updates can make of one.
Value derived_value(const TypeModel& type, Random& random) {
  Value value = random.pick(type.samples);
  for (int updates = random.below(4); updates > 0; --updates) {
    const Op op = random.pick(std::array{Op::add, Op::sub, Op::mul, Op::div});
    const Value operand = random.pick(type.samples);
    if (type.has(op)) value = type.effect({op, Form::discard}, value, operand, {}).stored;
  }
  return value;
}

Value random_value(const TypeModel& type, Random& random) {
  if (type.kind == Kind::user) return random.pick(type.samples);
  Value value;
  for (int component = 0; component < type.components; ++component) {
    if (type.component.is_real) {
      const auto fraction = static_cast<long double>(static_cast<std::int64_t>(random.next()));
      const auto scale = static_cast<long double>(1 << random.below(16));
      type.set_real(value, component, fraction * 0x1p-70L * scale);
    } else {
      // Short magnitudes too: full-width ones nearly always overflow a product or zero a quotient.
      const int width =
          random.one_in(2) ? type.component.bits() : 1 + random.below(type.component.bits());
      const int unused = int{sizeof(WidestSigned)} * 8 - width;
      type.set_integer(value, component, static_cast<WidestSigned>(random_bits(random)) >> unused);
    }
  }
  return value;
}

std::vector<Value> shift_counts(const TypeModel& type) {
  std::vector<Value> counts(type.component.bits());
  for (int count = 0; count < type.component.bits(); ++count)
    type.set_integer(counts[count], 0, count);
  return counts;
}

// A comparison that ignores any one byte takes one of these for a match.
void add_near_misses(const TypeModel& type, const Value& cell, const Value& operand,
                     std::vector<Case>& cases) {
  for (int byte = 0; byte < type.size; ++byte) {
    Value expected = cell;
    expected.writable(type.size)[byte] ^= std::byte{1};
    if (type.is_value_byte(byte)) cases.push_back({cell, operand, expected});
  }
}

std::vector<Case> compare_exchange_cases(const TypeModel& type, int random_cases, Random& random) {
  const std::vector<Value> values = edge_values(type);
  std::vector<Case> cases;
  for (const Value& cell : values) {
    for (const Value& other : values) {
      cases.push_back({cell, other, cell});
      cases.push_back({cell, random_value(type, random), other});
    }
  }
  if (type.kind != Kind::user) add_near_misses(type, values[0], values[1], cases);
  for (int i = 0; i < random_cases; ++i) {
    const Value cell = random_value(type, random);
    const Value operand = random_value(type, random);
    cases.push_back({cell, operand, random.one_in(2) ? cell : random_value(type, random)});
  }
  return cases;
}

// Pairs whose product or quotient is ordinary, though a square of either overflows or underflows.
void add_extreme_complex_cases(const TypeModel& type, Op op, Random& random,
                               std::vector<Case>& cases) {
  const int highest = type.component.max_exponent - 5;
  const int lowest = 6 - type.component.max_exponent + type.component.digits;
  const auto draw = [&](int exponent) {
    Value value;
    for (const int part : {0, 1}) {
      const long double fraction = 1 + random.below(1 << 20) * 0x1p-20L;
      type.set_real(value, part, std::ldexp(random.one_in(2) ? fraction : -fraction, exponent));
    }
    return value;
  };
  for (const int cell : {highest, highest / 2 + 8, 0, lowest / 2 - 16, lowest}) {
    for (const int operand : {highest, highest / 2 + 8, -3, 3, lowest / 2 - 16, lowest}) {
      const Case input{draw(cell), draw(operand), {}};
      if (promise_for(type, op, input.cell, input.operand) > Promise::none) cases.push_back(input);
    }
  }
}

}  // namespace

WidestUnsigned random_bits(Random& random) {
  WidestUnsigned bits = random.next();
  if constexpr (sizeof bits > 8) bits = bits << 32 << 32 | random.next();
  return bits;
}

std::vector<Value> edge_values(const TypeModel& type) {
  if (type.kind == Kind::user) return type.samples;
  std::vector<long double> reals =
      type.component.is_real ? edge_reals(type.component) : std::vector<long double>{};
  if (type.relaxed_maths)
    std::erase_if(reals, [&](long double real) { return !is_ordinary(type.component, real); });
  const std::vector<WidestUnsigned> integers =
      type.component.is_real ? std::vector<WidestUnsigned>{} : edge_integers(type.component);
  const std::size_t count = std::max(reals.size(), integers.size());

  // Components hold different numbers, so that swapped or repeated halves show.
  std::vector<Value> values;
  const auto add = [&](std::size_t first, std::size_t others, std::size_t step) {
    Value& value = values.emplace_back();
    for (int component = 0; component < type.components; ++component) {
      const std::size_t index = (component == 0 ? first : others + (component - 1) * step) % count;
      type.component.is_real ? type.set_real(value, component, reals[index])
                             : type.set_integer(value, component, integers[index]);
    }
  };
  for (std::size_t i = 0; i < count; ++i) add(i, i + 1, 1);
  if (type.components > 1) {
    // Values that share a component: with each other, and with zero.
    for (std::size_t i = 0; i < 5; ++i) add(i, 2, 0);
    for (std::size_t i = 4; i < 7; ++i) add(2, i, 0);
  }
  return values;
}

std::vector<Case> value_cases(const TypeModel& type, Op op, int random_cases, Random& random) {
  if (op == Op::compare_exchange) return compare_exchange_cases(type, random_cases, random);

  const bool shifts = is_shift(op);
  const std::vector<Value> cells = edge_values(type);
  const std::vector<Value> operands = shifts              ? shift_counts(type)
                                      : takes_operand(op) ? cells
                                                          : std::vector<Value>{cells[1]};
  std::vector<Case> cases;
  cases.reserve(cells.size() * operands.size() + random_cases);
  const auto add = [&](const Value& cell, const Value& operand) {
    if (promise_for(type, op, cell, operand) > Promise::none) cases.push_back({cell, operand, {}});
  };
  for (const Value& cell : cells) {
    for (const Value& operand : operands) add(cell, operand);
  }
  for (int i = 0; i < random_cases; ++i) {
    const Value cell =
        type.kind == Kind::user ? derived_value(type, random) : random_value(type, random);
    add(cell, shifts || random.one_in(8) ? random.pick(operands) : random_value(type, random));
  }
  if (type.kind == Kind::complex && is_update(op) && !is_additive(op)) {
    add_extreme_complex_cases(type, op, random, cases);
  }
  return cases;
}

std::vector<Case> byte_pairs(const TypeModel& type, Op op, int first_cell, int cells) {
  std::vector<Case> cases;
  const int operands = takes_operand(op) ? byte_values : 1;
  cases.reserve(std::size_t{1} * cells * operands);
  Case input;
  for (int cell = first_cell; cell < first_cell + cells; ++cell) {
    type.set_integer(input.cell, 0, cell);
    for (int other = 0; other < operands; ++other) {
      type.set_integer(input.operand, 0, op == Op::compare_exchange ? ~cell : other);
      type.set_integer(input.expected, 0, other);
      if (promise_for(type, op, input.cell, input.operand) > Promise::none) cases.push_back(input);
    }
  }
  return cases;
}

std::vector<Case> nan_cases(const TypeModel& type) {
  using Limits = std::numeric_limits<long double>;
  std::vector<Value> values{edge_values(type).front()};
  // An infinity with any fraction is a NaN, which signals unless the fraction's top bit is set.
  for (const long double base : {Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()}) {
    for (const int payload_bytes : {1, std::max(1, (type.component.digits - 2) / 8)}) {
      Value& value = values.emplace_back();
      for (int part = 0; part < type.components; ++part) {
        type.set_real(value, part, base);
        std::byte* fraction = value.writable(type.size) + part * type.component.size;
        for (int byte = 0; byte < payload_bytes; ++byte) {
          fraction[byte] |= static_cast<std::byte>(1 + 8 * part + 5 * byte);
        }
      }
    }
  }
  std::vector<Case> cases;
  for (const Value& cell : values) {
    for (const Value& operand : values) cases.push_back({cell, operand, {}});
  }
  return cases;
}

}  // namespace atomicheck::detail
