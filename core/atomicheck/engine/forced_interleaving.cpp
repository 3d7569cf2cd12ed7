// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/engine/forced_interleaving.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <string>
#include <vector>

#include "atomicheck/engine/facts.hpp"
#include "atomicheck/engine/tripwire.hpp"
#include "atomicheck/model/promise.hpp"
#include "atomicheck/model/race_operands.hpp"

namespace atomicheck::detail {
namespace {

// Bit i says whether the rival makes an exchange before the call's i-th access.
constexpr std::uint64_t before_every_access = ~std::uint64_t{0};
constexpr int short_patterns = 8;  // all that concern the first three accesses after the first
constexpr int rival_value_count = 3;
constexpr int most_draws_for_retries = 100;

using RivalValues = std::array<Value, rival_value_count>;

// One call on a cell of its own, and the rival's exchanges during it.
class ForcedInterleaving {
 public:
  ForcedInterleaving(const TypeModel& type, Call call, std::uint64_t pattern, Random& random)
      : type_(type), pattern_(pattern) {
    RivalValues values;
    for (int draws = 1;; ++draws) {
      RaceOperands operands(type, call.op, 4, RaceOperands::Order::any, random);
      for (Value& value : values) value = operands.first();
      invocation_ = {call, operands.operand(), values.front()};
      if (is_exact(values) && (draws >= most_draws_for_retries || forces_retries(values))) break;
    }
    // Values go and come back, but never stay.
    for (int i = 0, last = random.below(rival_value_count); i <= std::popcount(pattern); ++i) {
      last = (last + 1 + random.below(rival_value_count - 1)) % rival_value_count;
      held_.push_back(values.at(last));
    }
    seen_.reserve(held_.size());  // a signal handler must not allocate
  }

  const Invocation& invocation() const { return invocation_; }
  const Value& first() const { return held_.front(); }
  std::size_t exchanges() const { return seen_.size() - 1; }

  void before_access(std::byte* cell) {
    if ((pattern_ & 1) != 0) {
      seen_.push_back(Value::at(cell, type_.size));
      std::memcpy(cell, held_[seen_.size()].bytes(type_.size), type_.size);
    }
    pattern_ >>= 1;
  }

  void finish(const std::byte* cell, const Value& returned) {
    seen_.push_back(Value::at(cell, type_.size));
    returned_ = returned;
  }

  // The call must have taken effect between two exchanges, and nowhere else.
  bool is_explained() const {
    const std::vector<std::size_t> changed = changes();
    if (!changed.empty()) return changed.size() == 1 && took_effect_on(changed.front());
    for (std::size_t i = 0; i < seen_.size(); ++i) {
      if (took_effect_on(i)) return true;
    }
    return false;
  }

  std::string explanation(const Target& target) const {
    std::string text =
        "forced interleaving, with " + std::to_string(exchanges()) +
        (exchanges() == 1 ? " exchange" : " exchanges") +
        " during one call: no order explains the result, from cell = " + type_.text(first()) +
        '\n' + target.spell(invocation_);
    if (invocation_.call.form != Form::discard) text += " returned " + type_.text(returned_);
    for (const std::size_t i : changes()) {
      text += "\nit changed " + type_.text(held_[i]) + " to " + type_.text(seen_[i]);
    }
    return changes().empty() ? text + "\nit changed none of the values in the cell" : text;
  }

 private:
  bool is_exact(const RivalValues& values) const {
    return std::all_of(values.begin(), values.end(), [&](const Value& value) {
      return promise_for(type_, invocation_.call.op, value, invocation_.operand) == Promise::exact;
    });
  }

  // A loop may end early on a value that it need not change. A load changes none.
  bool forces_retries(const RivalValues& values) const {
    for (int i = 0; i < rival_value_count; ++i) {
      const Value& value = values.at(i);
      if (type_.same(value, values.at((i + 1) % rival_value_count)) ||
          type_.same(value, effect_on(value).stored)) {
        return false;
      }
    }
    return true;
  }

  Effect<Value> effect_on(const Value& cell) const {
    return type_.effect(invocation_.call, cell, invocation_.operand, invocation_.expected);
  }

  bool took_effect_on(std::size_t i) const {
    const Effect<Value> effect = effect_on(held_[i]);
    return type_.same(effect.stored, seen_[i]) &&
           (invocation_.call.form == Form::discard || type_.same(effect.returned, returned_));
  }

  std::vector<std::size_t> changes() const {
    std::vector<std::size_t> changed;
    for (std::size_t i = 0; i < seen_.size(); ++i) {
      if (!type_.same(held_[i], seen_[i])) changed.push_back(i);
    }
    return changed;
  }

  const TypeModel& type_;
  std::uint64_t pattern_;
  Invocation invocation_;
  std::vector<Value> held_;  // the first value, and then the rival's
  std::vector<Value> seen_;  // what had become of each, when the rival or the end came
  Value returned_;
};

// Makes the calls in turn, on one thread of the space.
void perform(const Target& target, std::vector<ForcedInterleaving>& interleavings) {
  const TypeModel& type = target.type;
  const Tripwire tripwire;
  const auto cell_of = [&](std::size_t i) { return tripwire.page() + i * cache_line; };
  Script script(type, 1, static_cast<int>(interleavings.size()));
  for (std::size_t i = 0; i < interleavings.size(); ++i) {
    std::memcpy(cell_of(i), interleavings[i].first().bytes(type.size), type.size);
    script.set_step(0, static_cast<int>(i), i * cache_line, interleavings[i].invocation());
  }

  Values returned = script.operands;
  LaunchArguments arguments;
  arguments.threads = 1;
  arguments.steps_per_thread = script.steps_per_thread;
  arguments.table_size = script.steps.size();
  arguments.steps = script.steps.data();
  arguments.operands = script.operands.bytes().data();
  arguments.expected = script.expected.bytes().data();
  arguments.returned = returned.bytes().data();
  arguments.cells = tripwire.page();
  arguments.subject = target.subject.parameters;
  tripwire.watch([&] { target.launcher.run(arguments); },
                 [&](std::size_t offset) {
                   const std::size_t i = offset / cache_line;
                   if (i < interleavings.size()) interleavings[i].before_access(cell_of(i));
                 });
  for (std::size_t i = 0; i < interleavings.size(); ++i)
    interleavings[i].finish(cell_of(i), returned[i]);
}

}  // namespace

std::optional<Result> fail_by_forced_interleaving(const Target& target, Call call, Random& random) {
  std::vector<ForcedInterleaving> interleavings;
  for (std::uint64_t pattern = 1; pattern < short_patterns; ++pattern) {
    interleavings.emplace_back(target.type, call, pattern << 1, random);
  }
  interleavings.emplace_back(target.type, call, before_every_access, random);
  perform(target, interleavings);

  for (const ForcedInterleaving& interleaving : interleavings) {
    if (interleaving.is_explained()) continue;
    Result result = failure("race", interleaving.explanation(target));
    // The reproducer races an exchange too, but that one was the suite's own and is above
    // suspicion.
    result.facts = race_facts(target, call, {exchange_call}, random);
    result.facts.erase("rivals");
    return result;
  }
  return std::nullopt;
}

}  // namespace atomicheck::detail
