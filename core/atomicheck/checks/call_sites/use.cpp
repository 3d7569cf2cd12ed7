// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/call_sites/use.hpp"

#include "atomicheck/checks/call_sites/cases.hpp"

namespace atomicheck::detail::call_sites {

bool keeps_result(Use use) { return use != Use::none && use != Use::ignored; }

Value result_of(const TypeModel& type, Op op, Use use, const Case& inputs, const Value& stored) {
  const auto truth = [&](bool holds) { return value_of(type, holds ? 1 : 0); };
  switch (use) {
    case Use::new_value: return stored;
    case Use::zero_test: return truth(type.integer(stored) == 0);
    case Use::sign_test: return truth(static_cast<WidestSigned>(type.integer(stored)) < 0);
    case Use::bit_test: {
      const WidestUnsigned operand = type.integer(inputs.operand);
      return truth((type.integer(inputs.cell) & (op == Op::bit_and ? ~operand : operand)) != 0);
    }
    default: return inputs.cell;
  }
}

std::string spelling_of(Op op, Use use, const std::string& operand, const std::string& expected,
                        const char* function) {
  const bool returns_new = use == Use::new_value || use == Use::zero_test || use == Use::sign_test;
  const Form form = use == Use::none ? Form::discard
                    : returns_new    ? Form::op_fetch
                                     : Form::fetch_op;
  std::string call =
      "Kokkos::atomic_" + (function != nullptr ? function : name_of(Call{op, form})) + "(&cell";
  if (op == Op::compare_exchange) call += ", " + expected;
  call += takes_operand(op) ? ", " + operand + ')' : ")";
  switch (use) {
    case Use::ignored: return "(void)" + call;
    case Use::zero_test: return call + " == 0";
    case Use::sign_test: return call + " < 0";
    case Use::bit_test:
      return '(' + call + (op == Op::bit_and ? " & ~" : " & ") + operand + ") != 0";
    default: return call;
  }
}

}  // namespace atomicheck::detail::call_sites
