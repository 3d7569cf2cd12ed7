#include "orders.hpp"

#include "../../model/promise.hpp"

namespace atomicheck::detail {
namespace {

class Interleavings {
 public:
  Interleavings(const TypeModel& type, std::span<const Part> parts) : type_(type), parts_(parts) {
    for (const Part& part : parts) {
      cursors_.push_back({0, members_});
      for (const Move& move : part) members_ += move.call.form == Form::discard ? 0 : 1;
    }
  }

  bool explore(const Value& cell, std::uint64_t sum) {
    bool finished = true;
    for (std::size_t thread = 0; thread < parts_.size(); ++thread) {
      const Cursor before = cursors_[thread];
      if (before.move == parts_[thread].size()) continue;
      finished = false;
      const Move& move = parts_[thread][before.move];
      if (promise_for(type_, move.call.op, cell, move.operand) != Promise::exact) return false;

      const Effect<Value> effect = type_.effect(move.call, cell, move.operand, move.expected);
      const bool returns = move.call.form != Form::discard;
      cursors_[thread] = {before.move + 1, before.member + (returns ? 1 : 0)};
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
    std::size_t move;
    std::size_t member;
  };

  const TypeModel& type_;
  std::span<const Part> parts_;
  std::vector<Cursor> cursors_;
  std::size_t members_ = 0;
};

}  // namespace

std::optional<std::vector<std::uint64_t>> sums_of_all_orders(const TypeModel& type,
                                                             const Value& first,
                                                             std::span<const Part> parts) {
  Interleavings interleavings(type, parts);
  if (!interleavings.explore(first, 0)) return std::nullopt;
  return std::move(interleavings.sums);
}

}  // namespace atomicheck::detail
