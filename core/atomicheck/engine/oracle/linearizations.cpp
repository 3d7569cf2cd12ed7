// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/engine/oracle/linearizations.hpp"

#include "atomicheck/model/promise.hpp"

namespace atomicheck::detail {
namespace {

class Interleavings {
 public:
  Interleavings(const TypeModel& type, std::span<const ThreadCalls> parts)
      : type_(type), parts_(parts) {
    for (const ThreadCalls& part : parts) {
      cursors_.push_back({0, members_});
      for (const Invocation& invocation : part)
        members_ += invocation.call.form == Form::discard ? 0 : 1;
    }
  }

  bool explore(const Value& cell, std::uint64_t sum) {
    bool finished = true;
    for (std::size_t thread = 0; thread < parts_.size(); ++thread) {
      const Cursor before = cursors_[thread];
      if (before.invocation == parts_[thread].size()) continue;
      finished = false;
      const Invocation& invocation = parts_[thread][before.invocation];
      if (promise_for(type_, invocation.call.op, cell, invocation.operand) != Promise::exact)
        return false;

      const Effect<Value> effect =
          type_.effect(invocation.call, cell, invocation.operand, invocation.expected);
      const bool returns = invocation.call.form != Form::discard;
      cursors_[thread] = {before.invocation + 1, before.member + (returns ? 1 : 0)};
      const std::uint64_t returned = returns ? type_.digest(effect.returned, before.member) : 0;
      if (!explore(effect.stored, sum + returned)) return false;
      cursors_[thread] = before;
    }
    if (finished) sums.push_back(sum + type_.digest(cell, members_));
    return true;
  }

  std::vector<std::uint64_t> sums;

 private:
  struct Cursor {
    std::size_t invocation;
    std::size_t member;
  };

  const TypeModel& type_;
  std::span<const ThreadCalls> parts_;
  std::vector<Cursor> cursors_;
  std::size_t members_ = 0;
};

}  // namespace

std::optional<std::vector<std::uint64_t>> sums_of_linearizations(
    const TypeModel& type, const Value& first, std::span<const ThreadCalls> parts) {
  Interleavings interleavings(type, parts);
  if (!interleavings.explore(first, 0)) return std::nullopt;
  return std::move(interleavings.sums);
}

}  // namespace atomicheck::detail
