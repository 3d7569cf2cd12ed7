#include <algorithm>
#include <array>

#include "plan.hpp"

namespace atomicheck::detail {
namespace {

constexpr int palette_size = 4;
constexpr int most_threads_per_cell = 16;

// What the writers of one cell do, and every value that this can leave there.
class Palette {
 public:
  Palette(const Cast& cast, int writers)
      : cast_(cast),
        operands_(cast.type, cast.call.op, writers, RaceOperands::Order::commuting, cast.random),
        values_{operands_.first()},
        step_(operands_.operand()) {
    // Each writer takes back what it added, so the cell is at most one step per writer from home.
    const int count = cast.call.op == Op::add ? writers : palette_size - 1;
    for (int i = 0; i < count; ++i) values_.push_back(following());
  }

  const Value& first() const { return values_.front(); }

  Move write(int earlier_writes) const {
    const Value value = cast_.random.pick(values_);
    switch (cast_.call.op) {
      case Op::add:
        return {{earlier_writes % 2 == 0 ? Op::add : Op::sub, cast_.call.form}, step_, {}};
      case Op::max: return {earlier_writes % 2 == 0 ? cast_.call : exchange_call, value, {}};
      case Op::load: return {store_call, value, {}};
      default: return {cast_.call, value, cast_.random.pick(values_)};
    }
  }

  std::vector<std::uint64_t> digests() const {
    std::vector<std::uint64_t> digests(values_.size());
    std::transform(values_.begin(), values_.end(), digests.begin(),
                   [&](const Value& value) { return cast_.type.digest(value); });
    return digests;
  }

 private:
  Value following() {
    if (cast_.call.op != Op::add) return operands_.operand();
    return cast_.type.effect(cast_.call, values_.back(), step_, {}).stored;
  }

  const Cast& cast_;
  RaceOperands operands_;
  std::vector<Value> values_;
  Value step_;
};

}  // namespace

Script plan_tearing(const Cast& cast) {
  const int members = std::min(cast.threads, most_threads_per_cell);
  const int moves = cast.on_device ? 16 : 32;
  const Seating seating(cast, members, moves, true);
  // A load could hide a torn store, if both were wrong in the same way. An exchange could not.
  const bool watch_by_exchange = cast.call.op == Op::store && cast.random.one_in(2);

  // A thread that only reads may be done before a writer has got the cache line.
  const bool take_turns = cast.random.one_in(2);
  Script script = seating.blank_script();
  script.title = "readers against writers";
  script.oracle = Oracle::palette;
  script.twin = Twin::split;
  for (int episode = 0; episode < seating.episodes(); ++episode) {
    const Palette palette(cast, members);
    const std::uint32_t cell = script.add_cell(palette.first(), cache_line);
    const Claim whole_values = script.allow(palette.digests());
    for (int member = 0; member < members; ++member) {
      for (int position = 0, writes = 0; position < moves; ++position) {
        const bool reads = take_turns ? cast.random.one_in(2) : member % 2 == 1;
        Move move = palette.write(reads ? 0 : writes++);
        if (reads) move.call = watch_by_exchange ? exchange_call : load_call;
        const std::uint32_t step = script.set_step(
            seating.thread(episode, member), seating.position(episode) + position, cell, move);
        // A torn store shows far less often than a torn load, so it needs evidence of its own.
        script.steps[step].spared = cast.call.op == Op::store && reads;
        if (move.call.form != Form::discard) script.add_claim(cell, std::array{step}, whole_values);
      }
    }
    script.add_claim(cell, std::array{cell | Claim::final_value}, whole_values);
    seating.open_gate(script, episode);
  }
  return script;
}

}  // namespace atomicheck::detail
