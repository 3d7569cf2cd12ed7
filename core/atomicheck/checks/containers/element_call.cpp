// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/containers/element_call.hpp"

#include "atomicheck/checks/containers/transcript.hpp"

namespace atomicheck::detail::containers {
namespace {

bool scales(Op op) { return op == Op::mul || op == Op::div; }

bool returns_old_value(const ElementCall& call) {
  return call.spelling == Spelling::postfix || call.spelling == Spelling::fetch_first;
}

}  // namespace

std::vector<ElementCall> element_calls(bool is_real, bool has_members) {
  std::vector<ElementCall> calls;
  for (const Op op : {Op::load, Op::store, Op::exchange, Op::add, Op::sub, Op::inc, Op::dec,
                      Op::min, Op::max, Op::mul, Op::div, Op::mod, Op::bit_and, Op::bit_or,
                      Op::bit_xor, Op::nand, Op::lshift, Op::rshift}) {
    if (!applies_to(op, is_real ? Kind::real : Kind::integer)) continue;
    const auto add = [&](Spelling spelling) { calls.push_back({{}, op, spelling, 0, 0}); };
    if (op == Op::load || *operation(op).symbol != '\0') add(Spelling::as_operator);
    if (op == Op::inc || op == Op::dec) add(Spelling::postfix);
    if (has_members) add(Spelling::fetch_first);
    if (has_members && is_update(op)) add(Spelling::fetch_last);
  }
  return calls;
}

double draw_element_operand(Op op, bool is_real, Random& random) {
  if (is_shift(op)) return random.below(8);
  // Floating results stay exact, so that x87's wider registers cannot matter.
  if (is_real && scales(op)) return random.one_in(2) ? 2 : -2;
  if (is_real) return random.below(1999) - 999;
  if (op == Op::div || op == Op::mod) return 2 + random.below(999);
  return static_cast<unsigned>(random.next());
}

std::optional<double> value_returned(const ElementCall& call, double before, double after) {
  if (!returns_old_value(call)) return after;
  return call.op == Op::store ? std::nullopt : std::optional(before);
}

std::optional<double> value_before(const ElementCall& call, bool is_real, NextValue next) {
  if (call.op == Op::store || (is_real && scales(call.op))) return std::nullopt;
  if (returns_old_value(call)) return call.returned;
  if (!is_invertible(call.op)) return std::nullopt;
  return next(inverse(call.op), call.returned, call.operand);
}

std::string spelled(const ElementCall& call, const std::string& element) {
  const std::string_view name = name_of(call.op);
  const std::string_view plain = operation(call.op).symbol;
  const std::string symbol = text(plain, plain != "=" && takes_operand(call.op) ? "=" : "");
  const bool takes_nothing = !takes_operand(call.op);
  const std::string operand = takes_nothing ? "" : text(call.operand);
  switch (call.spelling) {
    case Spelling::postfix: return element + symbol;
    case Spelling::fetch_last: return text(element, '.', name, "_fetch(", operand, ')');
    case Spelling::fetch_first:
      return text(element, is_update(call.op) ? ".fetch_" : ".", name, '(', operand, ')');
    default:
      if (call.op == Op::load) return "T(" + element + ')';
      return takes_nothing ? symbol + element : text(element, ' ', symbol, ' ', operand);
  }
}

}  // namespace atomicheck::detail::containers
