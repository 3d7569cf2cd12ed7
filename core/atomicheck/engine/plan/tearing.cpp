// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <algorithm>
#include <array>

#include "atomicheck/engine/plan/plan.hpp"

namespace atomicheck::detail {
namespace {

constexpr int written_value_count = 4;
constexpr int most_threads_per_cell = 16;

// What the writers of one cell do, and every value that this can leave there.
class WrittenValues {
 public:
  WrittenValues(const RaceShape& shape, int writers)
      : shape_(shape),
        operands_(shape.type, shape.call.op, writers, RaceOperands::Order::commuting, shape.random),
        values_{operands_.first()},
        step_(operands_.operand()) {
    // Each writer takes back what it added, so the cell is at most one step per writer from home.
    const int count = shape.call.op == Op::add ? writers : written_value_count - 1;
    for (int i = 0; i < count; ++i) values_.push_back(following());
  }

  const Value& first() const { return values_.front(); }

  Invocation write(int earlier_writes) const {
    const Value value = shape_.random.pick(values_);
    switch (shape_.call.op) {
      case Op::add:
        return {{earlier_writes % 2 == 0 ? Op::add : Op::sub, shape_.call.form}, step_, {}};
      case Op::max: return {earlier_writes % 2 == 0 ? shape_.call : exchange_call, value, {}};
      case Op::load: return {shape_.may_use(store_call) ? store_call : exchange_call, value, {}};
      default: return {shape_.call, value, shape_.random.pick(values_)};
    }
  }

  std::vector<std::uint64_t> digests() const {
    std::vector<std::uint64_t> digests(values_.size());
    std::transform(values_.begin(), values_.end(), digests.begin(),
                   [&](const Value& value) { return shape_.type.digest(value); });
    return digests;
  }

 private:
  Value following() {
    if (shape_.call.op != Op::add) return operands_.operand();
    return shape_.type.effect(shape_.call, values_.back(), step_, {}).stored;
  }

  const RaceShape& shape_;
  RaceOperands operands_;
  std::vector<Value> values_;
  Value step_;
};

}  // namespace

Script plan_tearing(const RaceShape& shape) {
  const int members = std::min(shape.threads, most_threads_per_cell);
  const int calls = shape.on_device ? 16 : 32;
  const ThreadGroups groups(shape, members, calls, true);
  // A load could hide a torn store, if both were wrong in the same way. An exchange could not.
  const bool watch_by_exchange =
      shape.may_use(load_call)
          ? shape.call.op == Op::store && shape.random.one_in(2) && shape.may_use(exchange_call)
          : shape.call.op != Op::add;

  // A thread that only reads may be done before a writer has got the cache line.
  const bool take_turns = shape.random.one_in(2);
  Script script = groups.blank_script();
  script.title = "readers against writers";
  script.oracle = Oracle::written;
  script.control = NegativeControl::split;
  for (int episode = 0; episode < groups.episodes(); ++episode) {
    const WrittenValues written(shape, members);
    const std::uint32_t cell =
        script.add_cell(written.first(), stride_of(Layout::per_line, shape.type));
    const Expectation whole_values = script.allow(written.digests());
    for (int member = 0; member < members; ++member) {
      for (int position = 0, writes = 0; position < calls; ++position) {
        const bool reads = take_turns ? shape.random.one_in(2) : member % 2 == 1;
        Invocation invocation = written.write(reads ? 0 : writes++);
        if (reads) invocation.call = watch_by_exchange ? exchange_call : load_call;
        const std::uint32_t step = script.set_step(
            groups.thread(episode, member), groups.position(episode) + position, cell, invocation);
        // A torn store shows far less often than a torn load, so it needs evidence of its own.
        script.steps[step].spared = shape.call.op == Op::store && reads;
        if (invocation.call.form != Form::discard)
          script.add_expectation(cell, std::array{step}, whole_values);
      }
    }
    script.add_expectation(cell, std::array{cell | Expectation::final_value}, whole_values);
    groups.add_barrier(script, episode);
  }
  return script;
}

}  // namespace atomicheck::detail
