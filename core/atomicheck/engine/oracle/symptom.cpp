// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/engine/oracle/symptom.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace atomicheck::detail {
namespace {

struct WrongModel {
  const char* symptom;
  bool (*suits)(const TypeModel&, Call);
  Effect<Value> (*effect)(const TypeModel&, Call, const Case&);
};

Effect<Value> compares_by_value(const TypeModel& type, Call call, const Case& input) {
  const Value stored = type.compares_equal(input.cell, input.expected) ? input.operand : input.cell;
  return {stored, call.form == Form::fetch_op ? input.cell : stored};
}

Effect<Value> reports_by_value(const TypeModel& type, Call call, const Case& input) {
  return {type.effect(call, input.cell, input.operand, input.expected).stored,
          compares_by_value(type, call, input).returned};
}

Effect<Value> stores_nothing(const TypeModel& type, Call call, const Case& input) {
  return {input.cell, type.effect(call, input.cell, input.operand, input.expected).returned};
}

template <Op other>
Effect<Value> computes(const TypeModel& type, Call call, const Case& input) {
  if (!type.has(other)) return type.effect(call, input.cell, input.operand, input.expected);
  return type.effect({other, call.form}, input.cell, input.operand, input.expected);
}

// Below 2^-13, the last place of a half is 2^-24.
Effect<Value> truncates_small_results(const TypeModel& type, Call call, const Case& input) {
  const auto cell = static_cast<float>(type.real(input.cell));
  const auto operand = static_cast<float>(type.real(input.operand));
  const float result = call.op == Op::mul ? cell * operand : cell / operand;
  if (!(std::abs(result) < 0x1p-13F))
    return type.effect(call, input.cell, input.operand, input.expected);
  Value next = input.cell;
  type.set_real(next, 0, std::trunc(result * 0x1p24F) * 0x1p-24F);
  return effect_of_form(call.form, input.cell, next);
}

bool scales_a_half(const TypeModel& type, Call call) {
  constexpr int half_digits = 11;
  return type.kind == Kind::real && type.component.digits == half_digits &&
         (call.op == Op::mul || call.op == Op::div);
}
bool is_compare_exchange(const TypeModel& /*type*/, Call call) {
  return call.op == Op::compare_exchange;
}
bool is_on_integers(const TypeModel& type, Call /*call*/) { return type.kind == Kind::integer; }
bool is_any(const TypeModel& /*type*/, Call /*call*/) { return true; }

constexpr auto wrong_models = std::to_array<WrongModel>({
    {"compares-by-value", is_compare_exchange, compares_by_value},
    {"reports-by-value", is_compare_exchange, reports_by_value},
    {"stores-nothing", is_any, stores_nothing},
    {"computes-xor", is_on_integers, computes<Op::bit_xor>},
    {"computes-bitwise-or", is_on_integers, computes<Op::bit_or>},
    {"truncates-small-results", scales_a_half, truncates_small_results},
});

}  // namespace

std::string symptom_of(const TypeModel& type, Call call, std::span<const Case> cases,
                       std::span<const CaseResult> results) {
  for (const WrongModel& model : wrong_models) {
    if (!model.suits(type, call)) continue;
    const auto predicts = [&](const Case& input, const CaseResult& result) {
      const Effect<Value> effect = model.effect(type, call, input);
      return result.guards_intact && type.same(effect.stored, result.got.stored) &&
             (call.form == Form::discard || type.same(effect.returned, result.got.returned));
    };
    if (std::equal(cases.begin(), cases.end(), results.begin(), predicts)) return model.symptom;
  }
  return "wrong-value";
}

}  // namespace atomicheck::detail
