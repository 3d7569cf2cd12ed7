// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <algorithm>
#include <array>
#include <numeric>

#include "atomicheck/engine/plan/plan.hpp"

namespace atomicheck::detail {
namespace {

constexpr int word_size = 8;

// A host thread that holds the line makes several moves in the time that its rival takes to ask.
int calls_per_owner(const RaceShape& shape) { return shape.on_device ? 4 : 16; }

// The exchanges show what the call left, whatever its form, and re-arm the cell.
ThreadCalls owner_part(const RaceShape& shape, RaceOperands& operands, Value held) {
  ThreadCalls part;
  while (std::ssize(part) < calls_per_owner(shape)) {
    part.push_back({shape.call, operands.operand(), held});
    const Value left = shape.type.effect(shape.call, held, part.back().operand, held).stored;
    held = operands.first();
    const bool compares = shape.witness() == compare_exchange_call;
    part.push_back({compares ? compare_exchange_call : exchange_call, held, left});
  }
  return part;
}

}  // namespace

Script plan_neighbours(const RaceShape& shape) {
  const TypeModel& type = shape.type;
  const int slots = word_size / type.size;
  const int members = std::min(shape.threads, 2 + shape.random.below(slots - 2));
  const ThreadGroups groups(shape, members, calls_per_owner(shape), shape.random.one_in(2));

  Script script = groups.blank_script();
  script.title = "one owner per cell, busy neighbours in its word";
  script.control = NegativeControl::widened;
  // The last word ends the image, where a host has a page that cannot be read.
  const auto words = static_cast<std::size_t>(groups.episodes()) * word_size;
  script.image.assign(UploadBuffer::whole_lines(words) - words, guard_byte);

  for (int episode = 0; episode < groups.episodes(); ++episode) {
    // The owners' cells follow each other round the word, and end at its last byte in the last one.
    const int first_owned = (slots - members + groups.episodes() - 1 - episode) % slots;
    for (int slot = 0; slot < slots; ++slot) {
      RaceOperands operands(type, shape.call.op, 1, RaceOperands::Order::any, shape.random);
      const Value first = operands.first();
      const std::uint32_t cell = script.add_cell(first, type.size);
      const int member = (slot - first_owned + slots) % slots;
      if (member >= members) {
        script.expect_final(cell, first);
        continue;
      }
      const std::array parts{owner_part(shape, operands, first)};
      add_episode(script, groups, episode, member, cell, parts,
                  sums_of_linearizations(type, first, parts).value());
    }
    groups.add_barrier(script, episode);
  }
  return script;
}

}  // namespace atomicheck::detail
