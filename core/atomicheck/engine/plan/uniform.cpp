// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <array>

#include "atomicheck/engine/plan/plan.hpp"

namespace atomicheck::detail {

Script plan_uniform(const RaceShape& shape) {
  const TypeModel& type = shape.type;
  Script script(type, shape.threads, shape.steps);
  script.title = "one operand on a cell at a fixed address";
  script.oracle = Oracle::multiset;
  script.control = NegativeControl::none;
  script.on_fixed_cell = true;

  RaceOperands operands(type, shape.call.op, shape.threads * shape.steps,
                        RaceOperands::Order::commuting, shape.random);
  Value value = operands.first();
  const Invocation invocation{shape.call, operands.operand(), value};
  const std::uint32_t cell = script.add_cell(value, type.size);
  std::vector<std::uint32_t> recorded;
  std::uint64_t sum = 0;
  for (int index = 0; index < shape.threads * shape.steps; ++index) {
    const std::uint32_t step =
        script.set_step(index / shape.steps, index % shape.steps, cell, invocation);
    const Effect<Value> effect =
        type.effect(invocation.call, value, invocation.operand, invocation.expected);
    value = effect.stored;
    if (invocation.call.form == Form::discard) continue;
    recorded.push_back(step);
    sum += type.digest(effect.returned);
  }
  sum += type.digest(value, recorded.size());
  recorded.push_back(cell | Expectation::final_value);
  script.add_expectation(cell, recorded, script.allow(std::array{sum}));
  keep_in_step(script, shape);
  return script;
}

}  // namespace atomicheck::detail
