#include <algorithm>
#include <numeric>

#include "plan.hpp"

namespace atomicheck::detail {
namespace {

// A cell of a crowd, and the value that its updates so far lead to in any order.
struct Total {
  std::uint32_t cell;
  RaceOperands operands;
  Value value;
};

}  // namespace

Script plan_crowd(const Cast& cast, Layout layout) {
  const TypeModel& type = cast.type;
  const int cell_count = cells_of(layout, cast);
  const int room = std::min(capacity(type, cast.call.op), cast.threads * cast.steps) * cell_count;
  const int members = std::min(cast.threads, room);
  const int moves = std::min(cast.steps, room / members);
  const int updates_per_cell = (members * moves + cell_count - 1) / cell_count;
  const Seating seating(cast, members, moves, cast.random.one_in(2));

  Script script = seating.blank_script();
  script.title = "crowd on " + name_of(layout);
  script.oracle = Oracle::total;
  std::vector<int> turns(static_cast<std::size_t>(members) * moves);
  std::iota(turns.begin(), turns.end(), 0);
  for (int episode = 0; episode < seating.episodes(); ++episode) {
    std::vector<Total> totals;
    totals.reserve(cell_count);
    for (int i = 0; i < cell_count; ++i) {
      RaceOperands operands(type, cast.call.op, updates_per_cell, RaceOperands::Order::commuting,
                            cast.random);
      const Value first = operands.first();
      totals.push_back({script.add_cell(first, stride_of(layout, type)), operands, first});
    }

    if (layout == Layout::random) cast.random.shuffle(turns);
    for (int slot = 0; slot < members * moves; ++slot) {
      if (layout == Layout::some_lanes && cast.random.one_in(2)) continue;
      // Neighbouring lanes of a device take neighbouring cells; a host's threads take the same one.
      const int member = cast.on_device ? slot % members : slot / moves;
      const int move = cast.on_device ? slot / members : slot % moves;
      Total& total = totals[turns[slot] % cell_count];
      const Value operand = total.operands.operand();
      total.value = type.effect(cast.call, total.value, operand, {}).stored;
      script.set_step(seating.thread(episode, member), seating.position(episode) + move, total.cell,
                      {cast.call, operand, {}});
    }
    for (const Total& total : totals) script.claim_final(total.cell, total.value);
    seating.open_gate(script, episode);
  }
  return script;
}

}  // namespace atomicheck::detail
