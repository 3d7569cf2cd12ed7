#include <array>

#include "plan.hpp"

namespace atomicheck::detail {

Script plan_unison(const Cast& cast) {
  const TypeModel& type = cast.type;
  Script script(type, cast.threads, cast.steps);
  script.title = "one operand on a cell at a fixed address";
  script.oracle = Oracle::multiset;
  script.twin = Twin::none;
  script.on_fixed_cell = true;

  RaceOperands operands(type, cast.call.op, cast.threads * cast.steps,
                        RaceOperands::Order::commuting, cast.random);
  Value value = operands.first();
  const Move move{cast.call, operands.operand(), value};
  const std::uint32_t cell = script.add_cell(value, type.size);
  std::vector<std::uint32_t> recorded;
  std::uint64_t sum = 0;
  for (int index = 0; index < cast.threads * cast.steps; ++index) {
    const std::uint32_t step = script.set_step(index / cast.steps, index % cast.steps, cell, move);
    const Effect<Value> effect = type.effect(move.call, value, move.operand, move.expected);
    value = effect.stored;
    if (move.call.form == Form::discard) continue;
    recorded.push_back(step);
    sum += type.digest(effect.returned);
  }
  sum += type.digest(value, recorded.size());
  recorded.push_back(cell | Claim::final_value);
  script.add_claim(cell, recorded, script.allow(std::array{sum}));
  keep_in_step(script, cast);
  return script;
}

}  // namespace atomicheck::detail
