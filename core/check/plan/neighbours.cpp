#include <algorithm>
#include <array>
#include <numeric>

#include "plan.hpp"

namespace atomicheck::detail {
namespace {

constexpr int word_size = 8;

// A host thread that holds the line makes several moves in the time that its rival takes to ask.
int moves_per_owner(const Cast& cast) { return cast.on_device ? 4 : 16; }

// The exchanges show what the call left, whatever its form, and re-arm the cell.
Part owner_part(const Cast& cast, RaceOperands& operands, Value held) {
  Part part;
  while (std::ssize(part) < moves_per_owner(cast)) {
    part.push_back({cast.call, operands.operand(), held});
    held = operands.first();
    part.push_back({exchange_call, held, {}});
  }
  return part;
}

}  // namespace

Script plan_neighbours(const Cast& cast) {
  const TypeModel& type = cast.type;
  const int slots = word_size / type.size;
  const int members = std::min(cast.threads, 2 + cast.random.below(slots - 2));
  const Seating seating(cast, members, moves_per_owner(cast), cast.random.one_in(2));

  Script script = seating.blank_script();
  script.title = "one owner per cell, busy neighbours in its word";
  script.twin = Twin::widened;
  // The last word ends the image, where a host has a page that cannot be read.
  const auto words = static_cast<std::size_t>(seating.episodes()) * word_size;
  script.image.assign(Parcel::whole_lines(words) - words, guard_byte);

  for (int episode = 0; episode < seating.episodes(); ++episode) {
    // The owners' cells follow each other round the word, and end at its last byte in the last one.
    const int first_owned = (slots - members + seating.episodes() - 1 - episode) % slots;
    for (int slot = 0; slot < slots; ++slot) {
      RaceOperands operands(type, cast.call.op, 1, RaceOperands::Order::any, cast.random);
      const Value first = operands.first();
      const std::uint32_t cell = script.add_cell(first, type.size);
      const int member = (slot - first_owned + slots) % slots;
      if (member >= members) {
        script.claim_final(cell, first);
        continue;
      }
      const std::array parts{owner_part(cast, operands, first)};
      add_episode(script, seating, episode, member, cell, parts,
                  sums_of_all_orders(type, first, parts).value());
    }
    seating.open_gate(script, episode);
  }
  return script;
}

}  // namespace atomicheck::detail
