// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// A call under a condition, whose result replaces its operand.

#include "atomicheck/checks/call_sites/cases.hpp"
#include "atomicheck/checks/call_sites/judges.hpp"

namespace atomicheck::detail::call_sites {
namespace {

Result check_reassigned(const Site& site, Call call, Use use, const TypeModel& type) {
  const Value x = value_of(type, 5);
  std::vector<Case> cases;
  for (const int cell : {100, 3, 0}) {
    for (const int condition : {0, 1})
      cases.push_back({value_of(type, cell), x, value_of(type, condition)});
  }
  const std::vector<RawSlot> slots = site.run_each(cases, type);

  Mismatches wrong("old-value-as-operand");
  for (std::size_t index = 0; index < cases.size(); ++index) {
    const Value& cell = cases[index].cell;
    const bool condition = !type.same(cases[index].expected, Value());
    const auto effect_of = [&](const Value& operand) {
      return condition ? type.effect(call, cell, operand, {}) : Effect<Value>{cell, x};
    };
    const auto complaint_if = [&](const Value& stored, const Value& assigned) {
      return difference("left", type, stored, slots[index].cell.value()) +
             difference("made x", type, assigned, slots[index].returned.value());
    };
    const Effect<Value> right = effect_of(x);
    // The defect. An instruction that adds has used the operand before it is overwritten.
    const Effect<Value> mistaken = effect_of(cell);
    wrong.count(complaint_if(call.op == Op::add ? right.stored : mistaken.stored, mistaken.returned)
                    .empty());
    const std::string complaint = complaint_if(right.stored, right.returned);
    if (complaint.empty()) continue;
    wrong.add(std::string(condition ? "if (true)" : "if (false)") + " x = " +
                  spelling_of(call.op, use, "x") + ", with x = 5 and cell = " + type.text(cell),
              complaint);
  }
  return wrong.result();
}

}  // namespace

void add_reassigned(const Registration& to, Op op, Use use, const TypeModel& type) {
  const Call call{op, use == Use::new_value ? Form::op_fetch : Form::fetch_op};
  to.add("kokkos", call, type, "reassigned",
         [site = to.site, call, use, &type](const Effort& /*effort*/, Random& /*random*/) {
           return check_reassigned(site, call, use, type);
         });
}

}  // namespace atomicheck::detail::call_sites
