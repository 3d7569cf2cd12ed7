// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The compare-exchanges that report success: desul's weak one, and Kokkos 4's strong one.

#include "atomicheck/checks/call_sites/cases.hpp"
#include "atomicheck/checks/call_sites/judges.hpp"

namespace atomicheck::detail::call_sites {
namespace {

// What is wrong with a slot, if the call swaps and reports as given.
std::string exchange_complaint(const TypeModel& type, bool weak, const Case& inputs,
                               const RawSlot& slot, bool swaps, bool reports) {
  return difference("left", type, swaps ? inputs.operand : inputs.cell, slot.cell.value()) +
         difference("reported", type, value_of(type, reports ? 1 : 0), slot.returned.value()) +
         difference("set `expected` to", type, weak && !reports ? inputs.cell : inputs.expected,
                    slot.expected.value());
}

Result check_reports(const Site& site, const TypeModel& type, bool weak) {
  const std::vector<Value> values = cell_values(type);
  const Value desired = value_of(type, 42);
  std::vector<Case> cases;
  for (const Value& cell : values) {
    for (const Value& expected : values) cases.push_back({cell, desired, expected});
  }
  const std::vector<RawSlot> slots = site.run_each(cases, type);

  Mismatches wrong("reports-by-value");
  bool ever_swapped = false;
  for (std::size_t index = 0; index < cases.size(); ++index) {
    const Case& inputs = cases[index];
    const auto complaint_if = [&](bool swaps, bool reports) {
      return exchange_complaint(type, weak, inputs, slots[index], swaps, reports);
    };
    const bool same = type.same(inputs.cell, inputs.expected);
    const bool equal = type.compares_equal(inputs.cell, inputs.expected);
    if (weak && same && complaint_if(false, false).empty()) {
      wrong.count(true);  // it may fail spuriously
      continue;
    }
    ever_swapped = ever_swapped || same;
    wrong.count(complaint_if(same, equal).empty());
    const std::string complaint = complaint_if(same, same);
    if (complaint.empty()) continue;
    wrong.add(std::string(weak ? "desul::atomic_compare_exchange_weak"
                               : "Kokkos::atomic_compare_exchange_strong") +
                  "(&cell, " + type.text(inputs.expected) + ", 42" + (weak ? ", ...)" : ")") +
                  " with cell = " + type.text(inputs.cell),
              complaint);
  }
  if (ever_swapped) return wrong.result();
  return failure("wrong-value", "desul::atomic_compare_exchange_weak failed on each of " +
                                    std::to_string(values.size()) + " cells that matched");
}

}  // namespace

void add_reporting_compare_exchange(const Registration& to, const TypeModel& type, bool weak,
                                    const char* skip_reason) {
  to.add(weak ? "desul" : "kokkos",
         {weak ? "compare_exchange_weak" : "compare_exchange_strong", Op::compare_exchange}, type,
         weak ? "report" : "older_name",
         [site = to.site, &type, weak](const Effort& /*effort*/, Random& /*random*/) {
           return check_reports(site, type, weak);
         })
      .skip_reason = skip_reason;
}

}  // namespace atomicheck::detail::call_sites
