// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <algorithm>
#include <array>

#include "atomicheck/engine/plan/plan.hpp"

namespace atomicheck::detail {
namespace {

// Long enough to make a compare-exchange loop fail several times in a row.
constexpr int burst_length = 16;

struct GroupSize {
  int members;
  int calls;
};

// One load or store is atomic even in the negative control. An exchange beside it shows that
// threads met.
bool needs_witness(Call call) { return call.op == Op::load || call.op == Op::store; }

GroupSize draw_group_size(const RaceShape& shape, Rivals rivals) {
  if (rivals == Rivals::exchange_burst) return {2, burst_length};
  if (needs_witness(shape.call)) return {2, 2};
  const GroupSize size =
      shape.random.pick(std::to_array<GroupSize>({{2, 1}, {2, 1}, {2, 2}, {3, 1}, {4, 1}}));
  return {std::min(size.members, shape.threads), size.calls};
}

// Draws the calls of one episode on one cell.
class Episode {
 public:
  Episode(const RaceShape& shape, GroupSize size)
      : shape_(shape),
        size_(size),
        operands_(shape.type, shape.call.op, 4, RaceOperands::Order::any, shape.random),
        written_{operands_.first()} {}

  const Value& first() const { return written_.front(); }

  std::vector<ThreadCalls> parts(Rivals rivals, std::span<const Call> others) {
    std::vector<ThreadCalls> parts(size_.members);
    const int tested = shape_.random.below(size_.members);
    for (int member = 0; member < size_.members; ++member) {
      if (member == tested) continue;
      for (int i = 0; i < size_.calls; ++i) parts[member].push_back(rival(rivals, others));
    }
    const int calls = rivals == Rivals::exchange_burst ? 1 : size_.calls;
    const int witness = calls > 1 && needs_witness(shape_.call) ? shape_.random.below(calls) : -1;
    for (int i = 0; i < calls; ++i) {
      parts[tested].push_back(invocation(i == witness ? shape_.witness() : shape_.call));
    }
    return parts;
  }

 private:
  Invocation rival(Rivals rivals, std::span<const Call> others) {
    if (rivals == Rivals::same_call) return invocation(shape_.call);
    const bool exchanges =
        others.empty() || rivals == Rivals::exchange_burst || shape_.random.one_in(2);
    if (!exchanges) return invocation(shape_.random.pick(others));
    return invocation(shape_.may_use(shape_.witness()) ? shape_.witness() : shape_.call);
  }

  Invocation invocation(Call call) {
    if (call.op == shape_.call.op && is_update(call.op)) return {call, operands_.operand(), {}};
    if (is_update(call.op)) {
      RaceOperands other(shape_.type, call.op, 4, RaceOperands::Order::any, shape_.random);
      return {call, other.operand(), {}};
    }
    const Value expected = shape_.random.one_in(2) ? first() : shape_.random.pick(written_);
    return {call, written_.emplace_back(operands_.first()), expected};
  }

  const RaceShape& shape_;
  GroupSize size_;
  RaceOperands operands_;
  std::vector<Value> written_;
};

std::vector<Call> calls_on_one_cell(const RaceShape& shape) {
  std::vector<Call> calls;
  for (const ApiCall& api_call : shape.target.subject.api) {
    if (api_call.skip_reason.empty() && can_race(shape.type, api_call.call) &&
        shape.may_use(api_call.call))
      calls.push_back(api_call.call);
  }
  return calls;
}

std::string title_of(Rivals rivals) {
  switch (rivals) {
    case Rivals::same_call: return "linearizability";
    case Rivals::other_calls: return "linearizability against other operations";
    default: return "linearizability against a burst of exchanges";
  }
}

}  // namespace

Script plan_linearizability(const RaceShape& shape, Rivals rivals) {
  const GroupSize size = draw_group_size(shape, rivals);
  const bool apart = rivals != Rivals::same_call || shape.random.one_in(2);
  const Layout layout = shape.random.one_in(2) ? Layout::adjacent : Layout::per_line;
  const ThreadGroups groups(shape, size.members, size.calls, apart);
  const std::vector<Call> others = calls_on_one_cell(shape);

  Script script = groups.blank_script();
  script.title = title_of(rivals) + " on " + name_of(layout);
  for (int episode = 0; episode < groups.episodes();) {
    // Mixed operations can overflow or round in some order. Such a draw is dropped.
    Episode drawn(shape, size);
    const std::vector<ThreadCalls> parts = drawn.parts(rivals, others);
    const auto sums = sums_of_linearizations(shape.type, drawn.first(), parts);
    if (!sums) continue;
    const std::uint32_t cell = script.add_cell(drawn.first(), stride_of(layout, shape.type));
    add_episode(script, groups, episode, 0, cell, parts, *sums);
    groups.add_barrier(script, episode++);
  }
  return script;
}

}  // namespace atomicheck::detail
