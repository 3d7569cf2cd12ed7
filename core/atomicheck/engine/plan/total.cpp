// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <algorithm>
#include <numeric>

#include "atomicheck/engine/plan/plan.hpp"

namespace atomicheck::detail {
namespace {

// A cell, and the value that its updates so far lead to in any order.
struct Total {
  std::uint32_t cell;
  RaceOperands operands;
  Value value;
};

}  // namespace

Script plan_total(const RaceShape& shape, Layout layout) {
  const TypeModel& type = shape.type;
  const int cell_count = cells_of(layout, shape);
  const int room =
      std::min(capacity(type, shape.call.op), shape.threads * shape.steps) * cell_count;
  const int members = std::min(shape.threads, room);
  const int calls = std::min(shape.steps, room / members);
  const int updates_per_cell = (members * calls + cell_count - 1) / cell_count;
  const ThreadGroups groups(shape, members, calls, shape.random.one_in(2));

  Script script = groups.blank_script();
  script.title = "commuting updates of " + name_of(layout);
  script.oracle = Oracle::total;
  std::vector<int> turns(static_cast<std::size_t>(members) * calls);
  std::iota(turns.begin(), turns.end(), 0);
  for (int episode = 0; episode < groups.episodes(); ++episode) {
    std::vector<Total> totals;
    totals.reserve(cell_count);
    for (int i = 0; i < cell_count; ++i) {
      RaceOperands operands(type, shape.call.op, updates_per_cell, RaceOperands::Order::commuting,
                            shape.random);
      const Value first = operands.first();
      totals.push_back({script.add_cell(first, stride_of(layout, type)), operands, first});
    }

    if (layout == Layout::random) shape.random.shuffle(turns);
    for (int slot = 0; slot < members * calls; ++slot) {
      if (layout == Layout::some_lanes && shape.random.one_in(2)) continue;
      // Neighbouring lanes of a device take neighbouring cells; a host's threads take the same one.
      const int member = shape.on_device ? slot % members : slot / calls;
      const int invocation = shape.on_device ? slot / members : slot % calls;
      Total& total = totals[turns[slot] % cell_count];
      const Value operand = total.operands.operand();
      total.value = type.effect(shape.call, total.value, operand, {}).stored;
      script.set_step(groups.thread(episode, member), groups.position(episode) + invocation,
                      total.cell, {shape.call, operand, {}});
    }
    for (const Total& total : totals) script.expect_final(total.cell, total.value);
    groups.add_barrier(script, episode);
  }
  return script;
}

}  // namespace atomicheck::detail
