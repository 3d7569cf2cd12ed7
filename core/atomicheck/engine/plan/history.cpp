// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <algorithm>
#include <array>

#include "atomicheck/engine/plan/plan.hpp"

namespace atomicheck::detail {
namespace {

// Prime, so that threads which go round the table start all over it.
constexpr int longest_table = 12289;

// Calls that move a cell only between first values, and so cannot make the tested call
// overflow.
std::vector<Call> harmless_rivals(const RaceShape& shape) {
  std::vector<Call> calls{exchange_call};
  for (const Op op : {Op::load, Op::compare_exchange, Op::min, Op::max}) {
    const Call call{op, Form::fetch_op};
    if (shape.target.subject.find(call) != nullptr && can_race(shape.type, call) &&
        shape.may_use(call))
      calls.push_back(call);
  }
  return calls;
}

// One step in so many re-arms a cell that the call would soon stop changing. 0: none does.
int rearm_interval(const RaceShape& shape, int updates) {
  const Op op = shape.call.op;
  const Operands rule = operation(op).operands;
  if (op == Op::load || rule == Operands::modulus || rule == Operands::falling ||
      rule == Operands::rising)
    return 2;
  if (!is_update(op) || capacity(shape.type, op) >= updates) return 0;
  return is_additive(op) ? 16 : 4;
}

}  // namespace

bool suits_history(const RaceShape& shape) {
  // It may need exchanges to re-arm its cells.
  if (is_update(shape.call.op) && !shape.may_use(exchange_call)) return false;
  if (shape.call.form == Form::fetch_op) return true;
  return shape.call.form == Form::op_fetch && is_invertible(shape.call.op) &&
         capacity(shape.type, shape.call.op) >= shape.threads * shape.steps;
}

Script plan_history(const RaceShape& shape, Layout layout, Rivals rivals) {
  Random& random = shape.random;
  const int steps = shape.threads * shape.steps;
  const int table_size = shape.on_device ? std::min(steps, longest_table) : steps;
  const int cell_count = cells_of(layout, shape);
  RaceOperands operands(shape.type, shape.call.op, steps, RaceOperands::Order::any, random);
  const int rearm =
      shape.call.form == Form::fetch_op ? rearm_interval(shape, steps / cell_count) : 0;
  const bool mixed = rivals == Rivals::other_calls;
  const std::vector<Call> others = harmless_rivals(shape);

  // Few enough values that a compare-exchange often expects the right one.
  const std::array few_values{operands.first(), operands.first(), operands.first()};
  const auto draw = [&]() -> Invocation {
    if (mixed && random.one_in(2))
      return {random.pick(others), random.pick(few_values), random.pick(few_values)};
    if (rearm != 0 && random.one_in(rearm)) return {exchange_call, operands.first(), {}};
    if (shape.call.op == Op::compare_exchange) {
      return {shape.call, random.pick(few_values), random.pick(few_values)};
    }
    return {shape.call, operands.operand(), {}};
  };

  Script script(shape.type, shape.threads, shape.steps, table_size);
  script.title = (mixed ? "history of mixed operations on " : "history of ") + name_of(layout);
  script.oracle = Oracle::balance;
  for (int i = 0; i < cell_count; ++i) {
    script.add_cell(random.pick(few_values), stride_of(layout, shape.type));
  }
  for (int index = 0; index < table_size; ++index) {
    if (layout == Layout::some_lanes && index != 0 && random.one_in(2)) continue;
    const int thread = index / shape.steps;
    const int position = index % shape.steps;
    const bool in_turn = layout == Layout::adjacent || layout == Layout::per_line;
    const int cell = in_turn ? (thread + position) % cell_count : random.below(cell_count);
    script.set_step(thread, position, script.cells[cell], draw());
  }
  keep_in_step(script, shape);
  return script;
}

}  // namespace atomicheck::detail
