#include <algorithm>
#include <array>

#include "plan.hpp"

namespace atomicheck::detail {
namespace {

// Long enough to make a compare-exchange loop fail several times in a row.
constexpr int burst_length = 16;

struct Shape {
  int members;
  int moves;
};

// One load or store is atomic even in a racy twin. An exchange beside it shows that threads met.
bool needs_witness(Call call) { return call.op == Op::load || call.op == Op::store; }

Shape draw_shape(const Cast& cast, Rivals rivals) {
  if (rivals == Rivals::exchange_burst) return {2, burst_length};
  if (needs_witness(cast.call)) return {2, 2};
  const Shape shape =
      cast.random.pick(std::to_array<Shape>({{2, 1}, {2, 1}, {2, 2}, {3, 1}, {4, 1}}));
  return {std::min(shape.members, cast.threads), shape.moves};
}

// Draws the calls of one episode on one cell.
class Duel {
 public:
  Duel(const Cast& cast, Shape shape)
      : cast_(cast),
        shape_(shape),
        operands_(cast.type, cast.call.op, 4, RaceOperands::Order::any, cast.random),
        written_{operands_.first()} {}

  const Value& first() const { return written_.front(); }

  std::vector<Part> parts(Rivals rivals, std::span<const Call> others) {
    std::vector<Part> parts(shape_.members);
    const int tested = cast_.random.below(shape_.members);
    for (int member = 0; member < shape_.members; ++member) {
      if (member == tested) continue;
      for (int i = 0; i < shape_.moves; ++i) parts[member].push_back(rival(rivals, others));
    }
    const int moves = rivals == Rivals::exchange_burst ? 1 : shape_.moves;
    const int witness = moves > 1 && needs_witness(cast_.call) ? cast_.random.below(moves) : -1;
    for (int i = 0; i < moves; ++i) {
      parts[tested].push_back(move(i == witness ? exchange_call : cast_.call));
    }
    return parts;
  }

 private:
  Move rival(Rivals rivals, std::span<const Call> others) {
    if (rivals == Rivals::same_call) return move(cast_.call);
    const bool exchanges =
        others.empty() || rivals == Rivals::exchange_burst || cast_.random.one_in(2);
    return move(exchanges ? exchange_call : cast_.random.pick(others));
  }

  Move move(Call call) {
    if (call.op == cast_.call.op && is_update(call.op)) return {call, operands_.operand(), {}};
    if (is_update(call.op)) {
      RaceOperands other(cast_.type, call.op, 4, RaceOperands::Order::any, cast_.random);
      return {call, other.operand(), {}};
    }
    const Value expected = cast_.random.one_in(2) ? first() : cast_.random.pick(written_);
    return {call, written_.emplace_back(operands_.first()), expected};
  }

  const Cast& cast_;
  Shape shape_;
  RaceOperands operands_;
  std::vector<Value> written_;
};

std::vector<Call> calls_on_one_cell(const Target& target) {
  std::vector<Call> calls;
  for (const Offer& offer : target.offers) {
    const bool padding_may_decide =
        offer.call.op == Op::compare_exchange && target.type.is_padded_struct();
    if (offer.skip_reason.empty() && offer.call.form != Form::peek && offer.call.op != Op::copy &&
        !padding_may_decide) {
      calls.push_back(offer.call);
    }
  }
  return calls;
}

std::string title_of(Rivals rivals) {
  switch (rivals) {
    case Rivals::same_call: return "duels";
    case Rivals::other_calls: return "duels with other operations";
    default: return "duels with a burst of exchanges";
  }
}

}  // namespace

Script plan_duels(const Cast& cast, Rivals rivals) {
  const Shape shape = draw_shape(cast, rivals);
  const bool apart = rivals != Rivals::same_call || cast.random.one_in(2);
  const Layout layout = cast.random.one_in(2) ? Layout::adjacent : Layout::per_line;
  const Seating seating(cast, shape.members, shape.moves, apart);
  const std::vector<Call> others = calls_on_one_cell(cast.target);

  Script script = seating.blank_script();
  script.title = title_of(rivals) + " on " + name_of(layout);
  for (int episode = 0; episode < seating.episodes();) {
    // Mixed operations can overflow or round in some order. Such a draw is dropped.
    Duel duel(cast, shape);
    const std::vector<Part> parts = duel.parts(rivals, others);
    const auto sums = sums_of_all_orders(cast.type, duel.first(), parts);
    if (!sums) continue;
    const std::uint32_t cell = script.add_cell(duel.first(), stride_of(layout, cast.type));
    add_episode(script, seating, episode, 0, cell, parts, *sums);
    seating.open_gate(script, episode++);
  }
  return script;
}

}  // namespace atomicheck::detail
