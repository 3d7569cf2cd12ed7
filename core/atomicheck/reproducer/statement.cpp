// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/reproducer/statement.hpp"

#include <cctype>
#include <map>

#include "atomicheck/results/operations_used.hpp"

namespace atomicheck::detail {
namespace {

std::string view_statement(const std::string& call) {
  // clang-format off
  static const std::map<std::string, std::string> symbols{
      {"add", "+"}, {"sub", "-"}, {"mul", "*"}, {"div", "/"}, {"mod", "%"}, {"and", "&"}, {"or", "|"},
      {"xor", "^"}, {"lshift", "<<"}, {"rshift", ">>"}, {"logical_and", "&&"}, {"logical_or", "||"},
      {"equal", "=="}, {"not_equal", "!="}, {"less", "<"}, {"less_equal", "<="}, {"greater", ">"},
      {"greater_equal", ">="}};
  static const std::map<std::string, std::string> expressions{
      {"load", "element(cell)"}, {"assign", "element(cell) = operand"},
      {"pre_inc", "++element(cell)"}, {"post_inc", "element(cell)++"},
      {"pre_dec", "--element(cell)"}, {"post_dec", "element(cell)--"},
      {"logical_not", "!element(cell)"}, {"complement", "~element(cell)"}};
  // clang-format on
  if (call == "assign_element") return "element(cell) = element(operand);\n  return operand;";
  if (expressions.contains(call)) return "return T(" + expressions.at(call) + ");";
  const std::string name = call.substr(0, call.find("_assign"));
  if (!symbols.contains(name)) return {};
  return "return T(element(cell) " + symbols.at(name) + (name == call ? "" : "=") + " operand);";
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

std::string statement_of(const CheckId& id, const std::string& call) {
  if (id.subject == "view" && call != "exchange") return view_statement(call);
  if (!is_among(id.subject, {"kokkos", "desul", "view"})) return {};

  std::string order;
  std::string scope;
  if (id.subject == "desul") {
    const Names names = split_at('/', id.family == "ordering" ? id.variant : "relaxed/device");
    order = ", desul::MemoryOrder" + in_camel_case(names.at(0)) + "()";
    scope = ", desul::MemoryScope" + in_camel_case(names.at(1)) + "()";
  }
  const std::string operation = operation_of({id.space, "values", "kokkos", call, id.type});
  const std::string start = (id.subject == "desul" ? "desul" : "Kokkos") + ("::atomic_" + call) +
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
