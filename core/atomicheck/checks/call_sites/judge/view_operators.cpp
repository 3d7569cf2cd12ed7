// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// An element of an atomic View with an operand of another type must act as a plain element does.

#include "atomicheck/checks/call_sites/cases.hpp"
#include "atomicheck/checks/call_sites/judges.hpp"

namespace atomicheck::detail::call_sites {
namespace {

struct ViewOperator {
  Op op;
  std::string symbol;
  bool assigns;
  const TypeModel* type;
  const TypeModel* operand_type;
  const TypeModel* common_type;

  // The effect if both sides are converted to `arithmetic`; nothing if that has no promised result.
  std::optional<Effect<Value>> computed_in(const TypeModel& arithmetic, const Case& inputs) const {
    const std::optional<Value> left = converted(*type, arithmetic, inputs.cell);
    const std::optional<Value> right = converted(*operand_type, arithmetic, inputs.operand);
    if (!left || !right || !is_promised(arithmetic, op, {*left, *right, {}})) return std::nullopt;
    const Value result = arithmetic.effect({op, Form::op_fetch}, *left, *right, {}).returned;
    const std::optional<Value> stored =
        assigns ? converted(arithmetic, *type, result) : inputs.cell;
    if (!stored) return std::nullopt;
    const std::optional<Value> returned = assigns ? converted(*type, *common_type, *stored)
                                                  : converted(arithmetic, *common_type, result);
    if (!returned) return std::nullopt;
    return Effect<Value>{*stored, *returned};
  }

  std::string complaint(const Effect<Value>& want, const RawSlot& slot) const {
    return difference("left", *type, want.stored, slot.cell.value()) +
           difference("gave", *common_type, want.returned, slot.returned.value());
  }

  bool shows(const Effect<Value>& want, const RawSlot& slot) const {
    return matches(*type, want.stored, slot.cell.value()) &&
           matches(*common_type, want.returned, slot.returned.value());
  }
};

// Everyday numbers come first, so that a message shows those.
std::vector<Value> everyday_and_edge_values(const TypeModel& type,
                                            std::initializer_list<long double> everyday) {
  std::vector<Value> values;
  for (const long double number : everyday) values.push_back(value_of(type, number));
  for (const Value& value : cell_values(type)) values.push_back(value);
  return values;
}

Result check_view_operator(const Site& site, const ViewOperator& call) {
  struct Planned {
    Case inputs;
    Effect<Value> plain;
    Effect<Value> converted_first;
  };
  const std::vector<Value> operands =
      everyday_and_edge_values(*call.operand_type, {0.5L, -0.5L, 2.5L, 10.5L, 0x1p32L + 2});
  std::vector<Planned> plan;
  std::vector<RawSlot> slots;
  for (const Value& cell : everyday_and_edge_values(*call.type, {10})) {
    for (const Value& operand : operands) {
      const Case inputs{cell, operand, {}};
      // Both must be defined: converted first, `/= 0.5` divides by zero.
      const auto plain = call.computed_in(*call.common_type, inputs);
      const auto converted_first = plain ? call.computed_in(*call.type, inputs) : std::nullopt;
      if (!converted_first) continue;
      plan.push_back({inputs, *plain, *converted_first});
      slots.push_back({{*call.type, cell}, {*call.operand_type, operand}, {}, {}});
    }
  }
  site.run(slots, static_cast<int>(slots.size()));

  Mismatches wrong("converts-operand-first");
  for (std::size_t index = 0; index < plan.size(); ++index) {
    const auto& [inputs, plain, converted_first] = plan[index];
    wrong.count(call.shows(converted_first, slots[index]));
    if (call.shows(plain, slots[index])) continue;
    wrong.add("view() " + call.symbol + ' ' + call.operand_type->text(inputs.operand) +
                  " with view() = " + call.type->text(inputs.cell),
              call.complaint(plain, slots[index]));
  }
  return wrong.result();
}

}  // namespace

void add_view_operator(const Registration& to, Op op, const char* symbol, bool assigns,
                       const TypeModel& type, const TypeModel& operand_type,
                       const TypeModel& common_type, const char* skip_reason) {
  const ViewOperator call{op, symbol, assigns, &type, &operand_type, &common_type};
  to.add("view",
         assigns ? NamedCall(std::string(name_of(op)) + "_assign", op) : Call{op, Form::peek}, type,
         operand_type.name + "_operand",
         [site = to.site, call](const Effort& /*effort*/, Random& /*random*/) {
           return check_view_operator(site, call);
         })
      .skip_reason = skip_reason;
}

}  // namespace atomicheck::detail::call_sites
