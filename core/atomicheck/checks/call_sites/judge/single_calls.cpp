// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// One call on a cell of its own, with each use of its result.

#include <algorithm>

#include "atomicheck/checks/call_sites/cases.hpp"
#include "atomicheck/checks/call_sites/judges.hpp"

namespace atomicheck::detail::call_sites {
namespace {

// A case with no promised result must still be a defined one, since its site runs all the same.
struct PlannedCall {
  Case inputs;
  bool judged = true;
};

// Cells at which a result is zero or changes its sign, after the edge values.
std::vector<Value> cells_for_constant(const TypeModel& type, std::vector<Value> cells,
                                      const Value& constant) {
  cells.push_back(constant);
  if (type.kind != Kind::integer) return cells;
  const WidestUnsigned number = type.integer(constant);
  for (const WidestUnsigned near : {number - 1, number + 1, -number, 1 - number, ~number}) {
    type.set_integer(cells.emplace_back(), 0, near);
  }
  return cells;
}

// By thread, and then by constant.
std::vector<PlannedCall> plan_constants(const SingleCalls& calls) {
  const TypeModel& type = *calls.type;
  const std::vector<Value> edges = cell_values(type);
  std::vector<PlannedCall> plan;
  for (int index = 0; index < calls.constant_count; ++index) {
    const Value constant =
        Value::at(static_cast<const std::byte*>(calls.constants) + index * type.size, type.size);
    const std::vector<Value> cells = cells_for_constant(type, edges, constant);
    plan.resize(cells.size() * calls.constant_count);
    // Only the least integer overflows when it is subtracted from 0.
    const bool zero_is_defined = is_promised(type, calls.op, {{}, constant, {}});
    const Case spare{zero_is_defined ? Value() : constant, constant, {}};
    for (std::size_t thread = 0; thread < cells.size(); ++thread) {
      const Case inputs{cells[thread], constant, {}};
      const bool judged = is_promised(type, calls.op, inputs);
      plan[thread * calls.constant_count + index] = {judged ? inputs : spare, judged};
    }
  }
  return plan;
}

std::string call_text(const SingleCalls& calls, Use use, const std::string& operand,
                      const std::string& expected) {
  if (calls.native.empty()) return spelling_of(calls.op, use, operand, expected, calls.function);
  return calls.native.substr(0, calls.native.find('$')) +
         (calls.op == Op::compare_exchange ? expected + ", " : "") + operand + ')';
}

void judge_uses(const SingleCalls& calls, Case inputs, const RawSlot* slots, Mismatches& wrong) {
  const TypeModel& type = *calls.type;
  const Value operand = inputs.operand;
  if (calls.operand_type != &type) inputs.operand = *converted(*calls.operand_type, type, operand);
  const Value stored =
      type.effect({calls.op, Form::discard}, inputs.cell, inputs.operand, inputs.expected).stored;
  for (int index = 0; index < use_count; ++index) {
    const auto use = static_cast<Use>(index);
    if (!contains(calls.uses, use)) continue;
    const RawSlot& slot = slots[index];
    std::string complaint = difference("left", type, stored, slot.cell.value());
    if (keeps_result(use)) {
      complaint += difference("gave", type, result_of(type, calls.op, use, inputs, stored),
                              slot.returned.value());
    }
    if (!slot.cell.guards_hold(type)) complaint += "\nchanged the bytes after the cell";
    wrong.count();
    if (complaint.empty()) continue;
    wrong.add(call_text(calls, use, calls.operand_type->text(operand), type.text(inputs.expected)) +
                  " with cell = " + type.text(inputs.cell),
              complaint);
  }
}

Result check_single_calls(const Site& site, const SingleCalls& calls, const Effort& effort,
                          Random& random) {
  const TypeModel& type = *calls.type;
  std::vector<PlannedCall> plan;
  if (calls.constant_count > 0) {
    plan = plan_constants(calls);
  } else {
    for (const Case& inputs : draw_cases(type, *calls.operand_type, calls.op, effort, random)) {
      plan.push_back({inputs});
    }
  }
  std::vector<RawSlot> slots;
  slots.reserve(plan.size() * use_count);
  for (const auto& [inputs, judged] : plan) {
    slots.insert(
        slots.end(), use_count,
        {{type, inputs.cell}, {*calls.operand_type, inputs.operand}, {type, inputs.expected}, {}});
  }
  const std::size_t per_thread = std::size_t{use_count} * std::max(calls.constant_count, 1);
  const std::size_t most =
      site.in_scratch ? most_scratch_slots / per_thread * per_thread : slots.size();
  for (std::size_t done = 0; done < slots.size(); done += most) {
    const std::size_t count = std::min(most, slots.size() - done);
    site.run(std::span(slots).subspan(done, count), static_cast<int>(count / per_thread));
  }
  Mismatches wrong;
  for (std::size_t index = 0; index < plan.size(); ++index) {
    if (plan[index].judged) judge_uses(calls, plan[index].inputs, &slots[index * use_count], wrong);
  }
  return wrong.result();
}

}  // namespace

void add_single_calls(const Registration& to, const SingleCalls& calls) {
  const NamedCall call = !calls.native.empty()       ? NamedCall(Call{calls.op, Form::fetch_op})
                         : calls.function != nullptr ? NamedCall(calls.function, calls.op)
                                                     : calls.op;
  to.add(calls.native.empty() ? "kokkos" : "native", call, *calls.type,
         calls.variant != nullptr ? calls.variant : calls.operand_type->name + "_operand",
         [site = to.site, calls](const Effort& effort, Random& random) {
           return check_single_calls(site, calls, effort, random);
         })
      .skip_reason = calls.skip_reason;
}

// Kokkos promises nothing on overflow, and a compiler that sees the sum may assume that there is
// none.
void add_overflow(const Registration& to, const TypeModel& type) {
  to.add("kokkos", Call{Op::add, Form::op_fetch}, type, "overflow",
         [site = to.site, &type](const Effort& /*effort*/, Random& /*random*/) {
           Value largest;
           type.set_integer(largest, 0, (WidestUnsigned{1} << type.component.digits) - 1);
           RawSlot slot{{type, largest}, {}, {}, {}};
           site.run(std::span(&slot, 1), 1);
           const bool negative = type.integer(slot.returned.value()) != 0;
           return Result(Outcome::observed, spelling_of(Op::add, Use::sign_test, "1") +
                                                " with cell = " + type.text(largest) + " is " +
                                                (negative ? "true" : "false") + ", and leaves " +
                                                type.text(slot.cell.value()));
         });
}

}  // namespace atomicheck::detail::call_sites
