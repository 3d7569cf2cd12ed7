// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/reproducer/statement.hpp"

#include <cctype>

#include "atomicheck/results/names.hpp"

namespace atomicheck::detail {
namespace {

std::string view_statement(const std::string& call) {
  if (call == "assign_element") return "element(cell) = element(operand);\n  return operand;";
  const Op op = op_named(operation_of_call(call));
  if (op == Op::none) return {};
  const std::string symbol = operation(op).symbol;
  if (call.starts_with("post_")) return "return T(element(cell)" + symbol + ");";
  if (!takes_operand(op)) return "return T(" + symbol + "element(cell));";
  return "return T(element(cell) " + symbol + (call.ends_with("_assign") ? "=" : "") + " operand);";
}

// "acq_rel" becomes "AcqRel".
std::string in_camel_case(const std::string& name) {
  std::string text;
  for (std::string word : split_at('_', name)) {
    word[0] = static_cast<char>(std::toupper(word[0]));
    text += word;
  }
  return text;
}

}  // namespace

std::string statement_of(const CheckSpec& spec, const std::string& call) {
  if (spec.subject == "view" && call != "exchange") return view_statement(call);
  if (!is_among(spec.subject, {"kokkos", "desul", "view"})) return {};

  std::string order;
  std::string scope;
  if (spec.subject == "desul") {
    const Names names = split_at('/', spec.family == "ordering" ? spec.variant : "relaxed/device");
    order = ", desul::MemoryOrder" + in_camel_case(names.at(0)) + "()";
    scope = ", desul::MemoryScope" + in_camel_case(names.at(1)) + "()";
  }
  const std::string operation = operation_of_call(call);
  const std::string start = (spec.subject == "desul" ? "desul" : "Kokkos") + ("::atomic_" + call) +
                            (operation == "compare_exchange" ? "(&cell, expected, operand"
                             : is_among(operation, {"load", "inc", "dec"}) ? "(&cell"
                                                                           : "(&cell, operand");
  if (operation == "compare_exchange" && call != operation) {
    return "return " + start + order + order + scope + ") ? operand : expected;";
  }
  const bool has_result = call.find("fetch") != std::string::npos ||
                          is_among(call, {"load", "exchange", "compare_exchange"});
  const std::string statement = start + order + scope + ");";
  return has_result ? "return " + statement : statement + "\n  return operand;";
}

}  // namespace atomicheck::detail
