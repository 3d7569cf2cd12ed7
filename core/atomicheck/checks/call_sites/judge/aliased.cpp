// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// One thread mixes calls with plain accesses to the same cell, through a second pointer.

#include "atomicheck/checks/call_sites/cases.hpp"
#include "atomicheck/checks/call_sites/judges.hpp"

namespace atomicheck::detail::call_sites {
namespace {

Result check_aliased(const Site& site, Op op, const TypeModel& type) {
  std::vector<Case> cases;
  for (const int cell : {9, 1, 5}) {
    for (const int plainly_stored : {0, 7, 20})
      cases.push_back({value_of(type, cell), value_of(type, 5), value_of(type, plainly_stored)});
  }
  const std::vector<RawSlot> slots = site.run_each(cases, type);

  Mismatches wrong("misses-plain-store");
  for (std::size_t index = 0; index < cases.size(); ++index) {
    const auto& [cell, operand, plainly_stored] = cases[index];
    const RawSlot& slot = slots[index];
    const auto complaint_if = [&](const Effect<Value>& want) {
      return difference("left", type, want.stored, slot.cell.value()) +
             difference("the second call gave", type, want.returned, slot.returned.value()) +
             difference("a plain read then gave", type, want.stored, slot.expected.value());
    };
    const Call call{op, Form::fetch_op};
    const std::string complaint = complaint_if(type.effect(call, plainly_stored, operand, {}));
    // The defect: a min or max that loses to the cell's earlier value returns that, and stops.
    const bool loses = (op == Op::min || op == Op::max) &&
                       !type.same(type.effect(call, cell, operand, {}).stored, operand);
    wrong.count(loses ? complaint_if({plainly_stored, cell}).empty() : complaint.empty());
    if (complaint.empty()) continue;
    wrong.add(spelling_of(op, Use::old_value, "5") + " twice, with cell = " + type.text(cell) +
                  " at first and `*alias = " + type.text(plainly_stored) + "` in between",
              complaint);
  }
  return wrong.result();
}

}  // namespace

void add_aliased(const Registration& to, Op op, const TypeModel& type) {
  to.add("kokkos", op, type, "aliased",
         [site = to.site, op, &type](const Effort& /*effort*/, Random& /*random*/) {
           return check_aliased(site, op, type);
         });
}

}  // namespace atomicheck::detail::call_sites
