// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Each thread updates a cell on its own stack, as a function that is written for shared cells does
// when it is given a local one.

#include <algorithm>

#include "atomicheck/checks/call_sites/cases.hpp"
#include "atomicheck/checks/call_sites/judges.hpp"

namespace atomicheck::detail::call_sites {
namespace {

// Small enough for exact sums, and such that no thread's update hides another's.
Case stack_inputs(const TypeModel& type, Op op, int thread, Random& random) {
  const auto make = [&](long double cell, long double operand) {
    return Case{value_of(type, cell), value_of(type, operand), value_of(type, cell)};
  };
  const int bit = 1 << thread % 31;
  switch (op) {
    case Op::add: return make(0, 1);  // a constant at the site
    case Op::bit_and: return make(-1, ~bit);
    case Op::bit_or:
    case Op::bit_xor: return make(0, bit);
    case Op::mul: return make(thread + 1, -1);
    case Op::min: return make(5000, 1 + random.below(1000));
    default: return make(0, 1 + random.below(1000));
  }
}

// The defect: one lane makes the updates of its whole warp, since all have the same address. So
// cells are wrong, and yet they combine to what the right ones do.
bool only_moved_within_warps(const TypeModel& type, Op op, int warp_size,
                             const std::vector<Value>& want, const std::vector<Value>& got) {
  const bool merges = op == Op::add || op == Op::sub || op == Op::min || op == Op::max ||
                      op == Op::bit_and || op == Op::bit_or || op == Op::bit_xor;
  if (!merges) return false;
  const Call combine{op == Op::sub ? Op::add : op, Form::discard};
  const auto combined = [&](const std::vector<Value>& cells, int first) {
    Value all = cells[first];
    for (int lane = first + 1; lane < std::min(first + warp_size, stack_threads); ++lane) {
      all = type.effect(combine, all, cells[lane], {}).stored;
    }
    return all;
  };
  bool any_moved = false;
  for (int thread = 0; thread < stack_threads; ++thread) {
    any_moved = any_moved || !type.same(want[thread], got[thread]);
    if (thread % warp_size == 0 && !type.same(combined(want, thread), combined(got, thread))) {
      return false;
    }
  }
  return any_moved;
}

Result check_stack(const Site& site, const StackCalls& calls, Random& random) {
  const TypeModel& type = *calls.type;
  const auto times = [&](int thread) { return calls.repeats ? thread + 1 : 1; };
  std::vector<Case> cases;
  std::vector<Value> before_last;
  std::vector<Value> want;
  std::vector<RawSlot> slots;
  for (int thread = 0; thread < stack_threads; ++thread) {
    const Case& inputs = cases.emplace_back(stack_inputs(type, calls.op, thread, random));
    Effect<Value> last{inputs.cell, {}};
    for (int time = 0; time < times(thread); ++time) {
      last = type.effect({calls.op, Form::fetch_op}, last.stored, inputs.operand, inputs.expected);
    }
    before_last.push_back(last.returned);
    want.push_back(last.stored);
    slots.insert(slots.end(), use_count,
                 {{type, inputs.cell}, {type, inputs.operand}, {type, inputs.expected}, {}});
  }
  site.run(slots, stack_threads);

  Mismatches wrong("updates-another-lane");
  for (const Use use : {Use::none, Use::old_value}) {
    if (!contains(calls.uses, use)) continue;
    const auto slot = [&](int thread) { return slots[thread * use_count + static_cast<int>(use)]; };
    std::vector<Value> got(stack_threads);
    for (int thread = 0; thread < stack_threads; ++thread) got[thread] = slot(thread).cell.value();
    const bool moved = only_moved_within_warps(type, calls.op, site.space->warp_size(), want, got);
    for (int thread = stack_threads - 1; thread >= 0; --thread) {
      const Case& inputs = cases[thread];
      const std::string neighbour =
          difference("left a neighbour at", type, inputs.expected, slot(thread).expected.value());
      std::string complaint = difference("left", type, want[thread], got[thread]) + neighbour;
      if (keeps_result(use)) {
        complaint +=
            difference("last gave", type, before_last[thread], slot(thread).returned.value());
      }
      wrong.count(complaint.empty() || (moved && neighbour.empty()));
      if (complaint.empty()) continue;
      wrong.add(spelling_of(calls.op, use, type.text(inputs.operand), type.text(inputs.expected)) +
                    ", " + std::to_string(times(thread)) + " times on the stack of thread " +
                    std::to_string(thread) + ", from cell = " + type.text(inputs.cell),
                complaint);
    }
  }
  return wrong.result();
}

}  // namespace

void add_stack(const Registration& to, const StackCalls& calls) {
  to.add("kokkos", calls.op, *calls.type, calls.out_of_line ? "stack/out_of_line" : "stack",
         [site = to.site, calls](const Effort& /*effort*/, Random& random) {
           return check_stack(site, calls, random);
         })
      .may_crash = to.site.space->is_device();  // whose atomic instructions need not reach a stack
}

}  // namespace atomicheck::detail::call_sites
