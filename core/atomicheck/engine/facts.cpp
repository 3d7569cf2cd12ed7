// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/engine/facts.hpp"

#include <algorithm>
#include <cmath>

#include "atomicheck/model/promise.hpp"
#include "atomicheck/model/race_operands.hpp"
#include "atomicheck/support/text.hpp"

namespace atomicheck::detail {
namespace {

// The bytes in hexadecimal, up to any padding, and then the value for a reader.
std::string fact_of(const TypeModel& type, const Value& value) {
  std::string text;
  for (int i = 0; i < type.size && type.is_value_byte(i); ++i) {
    const auto byte = static_cast<unsigned>(value.bytes(type.size)[i]);
    text += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
  }
  return text + ' ' + type.text(value);
}

// A lost update leaves what one call alone would, so each order of both must leave something else.
bool shows_a_lost_update(const TypeModel& type, Call call, Call rival, const Case& input,
                         const Value& rivals_operand) {
  const auto after = [&](Call made, const Value& cell, const Value& operand) {
    return type.effect(made, cell, operand, input.cell).stored;
  };
  const Value own = after(call, input.cell, input.operand);
  const Value rivals = after(rival, input.cell, rivals_operand);
  const auto changes = [&](Call made, const Value& left) {
    return made.op == Op::load || !type.same(left, input.cell);
  };
  const auto is_exact = [&](Call made, const Value& cell, const Value& operand) {
    return promise_for(type, made.op, cell, operand) == Promise::exact;
  };
  return is_exact(call, rivals, input.operand) && is_exact(rival, own, rivals_operand) &&
         changes(call, own) && changes(rival, rivals) &&
         (!is_update(call.op) || (!type.same(after(rival, own, rivals_operand), own) &&
                                  !type.same(after(call, rivals, input.operand), own)));
}

}  // namespace

bool has_one_answer(const TypeModel& type, Call call, const Case& input) {
  if (promise_for(type, call.op, input.cell, input.operand) != Promise::exact) return false;
  const Value stored = type.effect(call, input.cell, input.operand, input.expected).stored;
  return !is_update(call.op) || type.compares_equal(stored, stored);  // a computed NaN has any bits
}

Facts value_facts(const TypeModel& type, Call call, const Case& input) {
  const Effect<Value> right = type.effect(call, input.cell, input.operand, input.expected);
  Facts facts{{"cell", fact_of(type, input.cell)},
              {"operand", fact_of(type, input.operand)},
              {"expected", fact_of(type, input.expected)},
              {"right_cell", fact_of(type, right.stored)}};
  if (call.form != Form::discard) facts["right_result"] = fact_of(type, right.returned);
  return facts;
}

Facts race_facts(const Target& target, Call call, const std::vector<Call>& suspects,
                 Random& random) {
  const TypeModel& type = target.type;
  Facts facts;
  Names rivals;
  Call rival = is_update(call.op) ? call : exchange_call;
  for (const Call suspect : suspects) {
    if (suspect == call) continue;
    if (rivals.empty() || suspect != exchange_call) rival = suspect;
    add_once(rivals, std::string(name_of(suspect.op)));
  }
  std::sort(rivals.begin(), rivals.end());
  for (const std::string& name : rivals) facts["rivals"] += (name == rivals[0] ? "" : ",") + name;
  if (type.kind == Kind::user) return facts;

  // The same call on both threads is the plainest, but two of some calls show nothing.
  for (int draws = 0; draws < 200; ++draws) {
    if (draws == 100 && rival == call) rival = exchange_call;
    RaceOperands own(type, call.op, 4, RaceOperands::Order::any, random);
    RaceOperands other(type, rival.op, 4, RaceOperands::Order::any, random);
    const Value cell = own.first();
    const Case input{cell, own.operand(), cell};
    const Value operand = rival.op == call.op   ? own.operand()
                          : is_update(rival.op) ? other.operand()
                                                : own.first();
    if (!shows_a_lost_update(type, call, rival, input, operand)) continue;
    const ApiCall* spelled = target.subject.find(rival);
    facts["cell"] = fact_of(type, cell);
    facts["operand"] = fact_of(type, input.operand);
    facts["second_call"] = spelled != nullptr ? spelled->name : name_of(rival);
    facts["second_operand"] = fact_of(type, operand);
    break;
  }
  return facts;
}

}  // namespace atomicheck::detail
