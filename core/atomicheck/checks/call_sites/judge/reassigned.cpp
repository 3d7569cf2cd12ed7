// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// A call under a condition, whose result replaces its operand.

#include "atomicheck/checks/call_sites/cases.hpp"
#include "atomicheck/checks/call_sites/judges.hpp"

namespace atomicheck::detail::call_sites {
namespace {

Result check_reassigned(const Site& site, Op op, Use use, const TypeModel& type) {
  const Call call{op, use == Use::new_value ? Form::op_fetch : Form::fetch_op};
  const Value x = value_of(type, 5);
  const int cells[] = {100, 3, 0};
  std::vector<RawSlot> slots;
  for (const int cell : cells) {
    for (const int condition : {0, 1}) {
      slots.push_back(
          {{type, value_of(type, cell)}, {type, x}, {type, value_of(type, condition)}, {}});
    }
  }
  site.run(slots, static_cast<int>(slots.size()));

  Mismatches wrong("old-value-as-operand");
  const RawSlot* slot = slots.data();
  for (const int number : cells) {
    for (const bool condition : {false, true}) {
      const Value cell = value_of(type, number);
      const auto effect_of = [&](const Value& operand) {
        return condition ? type.effect(call, cell, operand, {}) : Effect<Value>{cell, x};
      };
      const auto complaint_if = [&](const Value& stored, const Value& assigned) {
        return difference("left", type, stored, slot->cell.value()) +
               difference("made x", type, assigned, slot->returned.value());
      };
      const Effect<Value> right = effect_of(x);
      // The defect. An instruction that adds has used the operand before it is overwritten.
      const Effect<Value> mistaken = effect_of(cell);
      wrong.count(
          complaint_if(op == Op::add ? right.stored : mistaken.stored, mistaken.returned).empty());
      if (const std::string complaint = complaint_if(right.stored, right.returned);
          !complaint.empty()) {
        wrong.add(std::string(condition ? "if (true)" : "if (false)") + " x = " +
                      spelling_of(op, use, "x") + ", with x = 5 and cell = " + type.text(cell),
                  complaint);
      }
      ++slot;
    }
  }
  return wrong.result();
}

}  // namespace

void add_reassigned(const Registration& to, Op op, Use use, const TypeModel& type) {
  to.add("kokkos", Call{op, use == Use::new_value ? Form::op_fetch : Form::fetch_op}, type,
         "reassigned",
         [site = to.site, op, use, &type](const Effort& /*effort*/, Random& /*random*/) {
           return check_reassigned(site, op, use, type);
         });
}

}  // namespace atomicheck::detail::call_sites
