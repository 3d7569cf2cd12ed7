// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/call_sites/cases.hpp"

#include <algorithm>
#include <cmath>

#include "atomicheck/model/promise.hpp"

namespace atomicheck::detail::call_sites {
namespace {

constexpr int mismatches_shown = 3;

long double number_in(const TypeModel& type, const Value& value) {
  if (type.component.is_real) return type.real(value);
  const WidestUnsigned bits = type.integer(value);
  return type.component.is_signed ? static_cast<long double>(static_cast<std::int64_t>(bits))
                                  : static_cast<long double>(static_cast<std::uint64_t>(bits));
}

}  // namespace

Value value_of(const TypeModel& type, long double number) {
  Value value;
  type.component.is_real ? type.set_real(value, 0, number)
                         : type.set_integer(value, 0, static_cast<std::int64_t>(number));
  return value;
}

std::vector<Value> cell_values(const TypeModel& type) {
  std::vector<Value> values = edge_values(type);
  if (type.kind == Kind::real) {
    for (Value& value : values) value = value_of(type, type.real(value));
  }
  return values;
}

std::optional<Value> converted(const TypeModel& from, const TypeModel& to, const Value& value) {
  if (!from.component.is_real && !to.component.is_real) {
    Value result;
    to.set_integer(result, 0, from.integer(value));
    return result;
  }
  const long double number = number_in(from, value);
  if (from.component.is_real && !is_ordinary(from.component, number)) return std::nullopt;
  if (to.component.is_real) {
    const bool fits = is_ordinary(to.component, number) &&
                      std::abs(number) < std::ldexp(1.0L, to.component.max_exponent - 1);
    return fits ? std::optional(value_of(to, number)) : std::nullopt;
  }
  const long double limit = std::ldexp(1.0L, std::min(to.component.digits, 63));
  const bool fits = number < limit && number > (to.component.is_signed ? -limit : -1);
  return fits ? std::optional(value_of(to, number)) : std::nullopt;
}

bool is_promised(const TypeModel& type, Op op, const Case& inputs) {
  if (op == Op::compare_exchange) {
    return type.same(inputs.cell, inputs.expected) ==
           type.compares_equal(inputs.cell, inputs.expected);
  }
  const Promise promise = promise_for(type, op, inputs.cell, inputs.operand);
  return promise == Promise::exact || promise == Promise::any_nan;
}

std::vector<Case> draw_cases(const TypeModel& type, const TypeModel& operand_type, Op op,
                             const Effort& effort, Random& random) {
  const std::vector<Value> cells = cell_values(type);
  const std::vector<Value> operands = cell_values(operand_type);
  const auto wanted = static_cast<std::size_t>(std::max(32, effort.random_cases / 4));
  std::vector<Case> cases;
  for (std::size_t draws = 0; cases.size() < wanted && draws < 100 * wanted; ++draws) {
    const Value cell = random.pick(cells);
    const Value operand = random.pick(operands);
    const Value expected = random.one_in(2) ? cell : random.pick(cells);
    const std::optional<Value> own =
        &type == &operand_type ? operand : converted(operand_type, type, operand);
    if (own && is_promised(type, op, {cell, *own, expected})) {
      cases.push_back({cell, operand, expected});
    }
  }
  return cases;
}

bool matches(const TypeModel& type, const Value& want, const Value& got) {
  if (type.same(want, got)) return true;
  if (!type.component.is_real) return false;
  for (int index = 0; index < type.components; ++index) {
    const long double a = type.real(want, index);
    const long double b = type.real(got, index);
    const bool same = std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
    if (!same) return false;
  }
  return true;
}

std::string difference(const char* verb, const TypeModel& type, const Value& want,
                       const Value& got) {
  if (matches(type, want, got)) return {};
  return std::string("\n") + verb + ' ' + type.text_with_bits(got) + ", expected " +
         type.text_with_bits(want);
}

void Mismatches::add(const std::string& call, const std::string& complaint) {
  if (++wrong_ <= mismatches_shown) message_ += (wrong_ == 1 ? "" : "\n") + call + complaint;
}

Result Mismatches::result() const {
  if (cases_ == 0)
    return Result(Outcome::skipped, "with these flags no case has a promised result");
  Result result(Outcome::pass);
  if (wrong_ > 0) {
    const std::string total =
        '\n' + std::to_string(wrong_) + " of " + std::to_string(cases_) + " cases differ";
    result =
        failure(model_holds_ && !symptom_.empty() ? symptom_ : "wrong-value", message_ + total);
  }
  result.evidence = {{"cases", cases_}};
  return result;
}

}  // namespace atomicheck::detail::call_sites
