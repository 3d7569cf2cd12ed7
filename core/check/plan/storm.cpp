#include <algorithm>
#include <array>

#include "plan.hpp"

namespace atomicheck::detail {
namespace {

// Prime, so that threads which go round the table start all over it.
constexpr int longest_table = 12289;

// Calls that move a cell only between first values, and so cannot make the tested call overflow.
std::vector<Call> harmless_rivals(const Cast& cast) {
  std::vector<Call> calls{exchange_call};
  for (const Op op : {Op::load, Op::compare_exchange, Op::min, Op::max}) {
    const bool padding_may_decide = op == Op::compare_exchange && cast.type.is_padded_struct();
    if (cast.target.offer({op, Form::fetch_op}) != nullptr && !padding_may_decide) {
      calls.push_back({op, Form::fetch_op});
    }
  }
  return calls;
}

// One step in so many re-arms a cell that the call would soon stop changing. 0: none does.
int rearm_interval(const Cast& cast, int updates) {
  const Op op = cast.call.op;
  if (op == Op::load || op == Op::mod || op == Op::min || op == Op::max) return 2;
  if (!is_update(op) || capacity(cast.type, op) >= updates) return 0;
  return is_additive(op) ? 16 : 4;
}

}  // namespace

bool suits_storm(const Cast& cast) {
  if (cast.call.form == Form::fetch_op) return true;
  return cast.call.form == Form::op_fetch && is_invertible(cast.call.op) &&
         capacity(cast.type, cast.call.op) >= cast.threads * cast.steps;
}

Script plan_storm(const Cast& cast, Layout layout, Rivals rivals) {
  Random& random = cast.random;
  const int steps = cast.threads * cast.steps;
  const int table_size = cast.on_device ? std::min(steps, longest_table) : steps;
  const int cell_count = cells_of(layout, cast);
  RaceOperands operands(cast.type, cast.call.op, steps, RaceOperands::Order::any, random);
  const int rearm = cast.call.form == Form::fetch_op ? rearm_interval(cast, steps / cell_count) : 0;
  const bool mixed = rivals == Rivals::other_calls;
  const std::vector<Call> others = harmless_rivals(cast);

  // Few enough values that a compare-exchange often expects the right one.
  const std::array palette{operands.first(), operands.first(), operands.first()};
  const auto draw = [&]() -> Move {
    if (mixed && random.one_in(2))
      return {random.pick(others), random.pick(palette), random.pick(palette)};
    if (rearm != 0 && random.one_in(rearm)) return {exchange_call, operands.first(), {}};
    if (cast.call.op == Op::compare_exchange) {
      return {cast.call, random.pick(palette), random.pick(palette)};
    }
    return {cast.call, operands.operand(), {}};
  };

  Script script(cast.type, cast.threads, cast.steps, table_size);
  script.title = (mixed ? "storm of mixed operations on " : "storm on ") + name_of(layout);
  script.oracle = Oracle::balance;
  for (int i = 0; i < cell_count; ++i) {
    script.add_cell(random.pick(palette), stride_of(layout, cast.type));
  }
  for (int index = 0; index < table_size; ++index) {
    if (layout == Layout::some_lanes && index != 0 && random.one_in(2)) continue;
    const int thread = index / cast.steps;
    const int position = index % cast.steps;
    const bool in_turn = layout == Layout::adjacent || layout == Layout::per_line;
    const int cell = in_turn ? (thread + position) % cell_count : random.below(cell_count);
    script.set_step(thread, position, script.cells[cell], draw());
  }
  keep_in_step(script, cast);
  return script;
}

}  // namespace atomicheck::detail
