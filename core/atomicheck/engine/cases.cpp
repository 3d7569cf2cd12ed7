// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/engine/cases.hpp"

#include <algorithm>

namespace atomicheck::detail {

CaseRun::CaseRun(const Target& target, Call call, std::span<const Case> cases, Placement placement)
    : target_(target) {
  const TypeModel& type = target.type;
  table_.call = call;
  table_.subject = target.subject.parameters;
  table_.cases = static_cast<int>(cases.size());
  // A least aligned cell stays within one line: across two, x86 may lock the bus or trap.
  table_.slot_size = placement == Placement::natural ? 3 * type.size : cache_line;
  table_.cell_offset = placement == Placement::natural ? type.size : type.alignment;

  std::vector<std::byte> slots(UploadBuffer::whole_lines(cases.size() * table_.slot_size),
                               guard_byte);
  Values operands(type.size, cases.size());
  Values expected = operands;
  Values want_stored = operands;
  Values want_returned = operands;
  for (std::size_t i = 0; i < cases.size(); ++i) {
    const Effect<Value> want =
        type.effect(call, cases[i].cell, cases[i].operand, cases[i].expected);
    write_value_bytes(type, cases[i].cell, &slots[i * table_.slot_size + table_.cell_offset]);
    operands.set(i, cases[i].operand);
    expected.set(i, cases[i].expected);
    want_stored.set(i, want.stored);
    want_returned.set(i, want.returned);
  }

  UploadBuffer buffer;
  const std::size_t slots_at = buffer.add(slots);
  const std::size_t operands_at = buffer.add(operands.bytes());
  const std::size_t expected_at = buffer.add(expected.bytes());
  const std::size_t stored_at = buffer.add(want_stored.bytes());
  const std::size_t returned_at = buffer.add(want_returned.bytes());
  const std::size_t got_at = buffer.reserve(operands.bytes().size());
  std::byte* base = buffer.send(*target.space);
  table_.slots = target.space->cells(target.conditions.memory, slots.size());
  target.space->copy(table_.slots, base + slots_at, slots.size());
  table_.operands = base + operands_at;
  table_.expected = base + expected_at;
  table_.want_stored = base + stored_at;
  table_.want_returned = base + returned_at;
  table_.returned = base + got_at;
  mismatches_ = target.run_cases(table_);
}

std::vector<CaseResult> CaseRun::results() const {
  const int size = target_.type.size;
  std::vector<CaseResult> results(table_.cases);
  std::vector<std::byte> slots(results.size() * table_.slot_size);
  Values returned(size, results.size());
  target_.space->download(slots, table_.slots);
  target_.space->download(returned.bytes(), static_cast<const std::byte*>(table_.returned));

  for (std::size_t i = 0; i < results.size(); ++i) {
    const std::span slot(&slots[i * table_.slot_size], table_.slot_size);
    results[i].got = {Value::at(&slot[table_.cell_offset], size), returned[i]};
    std::fill_n(&slot[table_.cell_offset], size, guard_byte);
    results[i].guards_intact = std::count(slot.begin(), slot.end(), guard_byte) == table_.slot_size;
  }
  return results;
}

}  // namespace atomicheck::detail
