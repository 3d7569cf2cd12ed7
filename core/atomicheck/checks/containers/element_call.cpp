// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/checks/containers/element_call.hpp"

#include <algorithm>
#include <array>

#include "atomicheck/checks/containers/transcript.hpp"

namespace atomicheck::detail::containers {
namespace {

struct MemberNames {
  const char* name;
  const char* symbol;  // null if it has no operator
};

const MemberNames& names_of(Member member) {
  static constexpr MemberNames names[] = {
      {"load", ""},      {"store", "="},    {"exchange", nullptr}, {"add", "+="},    {"sub", "-="},
      {"inc", "++"},     {"dec", "--"},     {"min", nullptr},      {"max", nullptr}, {"mul", "*="},
      {"div", "/="},     {"mod", "%="},     {"and", "&="},         {"or", "|="},     {"xor", "^="},
      {"nand", nullptr}, {"lshift", "<<="}, {"rshift", ">>="}};
  return names[static_cast<int>(member)];
}

bool steps_by_one(Member member) { return member == Member::inc || member == Member::dec; }

bool returns_old_value(const ElementCall& call) {
  return call.spelling == Spelling::postfix || call.spelling == Spelling::fetch_first;
}

template <class T>
T compute_member(Member member, T cell, T operand) {
  if constexpr (std::is_integral_v<T>) {
    switch (member) {
      case Member::mod: return cell % operand;
      case Member::bit_and: return cell & operand;
      case Member::bit_or: return cell | operand;
      case Member::bit_xor: return cell ^ operand;
      case Member::nand: return ~(cell & operand);
      case Member::lshift: return cell << operand;
      case Member::rshift: return cell >> operand;
      default: break;
    }
  }
  switch (member) {
    case Member::load: return cell;
    case Member::add: return cell + operand;
    case Member::sub: return cell - operand;
    case Member::inc: return cell + 1;
    case Member::dec: return cell - 1;
    case Member::min: return std::min(cell, operand);
    case Member::max: return std::max(cell, operand);
    case Member::mul: return cell * operand;
    case Member::div: return cell / operand;
    default: return operand;
  }
}

double compute_member(Member member, bool is_real, double cell, double operand) {
  if (is_real) return compute_member<double>(member, cell, operand);
  return compute_member<unsigned>(member, static_cast<unsigned>(cell),
                                  static_cast<unsigned>(operand));
}

}  // namespace

std::vector<ElementCall> element_calls(bool is_real, bool has_members) {
  std::vector<ElementCall> calls;
  for (int number = 0; number <= static_cast<int>(is_real ? Member::div : Member::rshift);
       ++number) {
    const auto member = static_cast<Member>(number);
    const auto add = [&](Spelling spelling) { calls.push_back({{}, member, spelling, 0, 0}); };
    if (names_of(member).symbol != nullptr) add(Spelling::as_operator);
    if (steps_by_one(member)) add(Spelling::postfix);
    if (has_members) add(Spelling::fetch_first);
    if (has_members && member > Member::exchange) add(Spelling::fetch_last);
  }
  return calls;
}

double draw_element_operand(Member member, bool is_real, Random& random) {
  if (member == Member::lshift || member == Member::rshift) return random.below(8);
  // Floating results stay exact, so that x87's wider registers cannot matter.
  if (is_real && member >= Member::mul) return random.one_in(2) ? 2 : -2;
  if (is_real) return random.below(1999) - 999;
  if (member == Member::div || member == Member::mod) return 2 + random.below(999);
  return static_cast<unsigned>(random.next());
}

double value_after(const ElementCall& call, bool is_real, double before) {
  return compute_member(call.member, is_real, before, call.operand);
}

std::optional<double> value_returned(const ElementCall& call, bool is_real, double before) {
  if (!returns_old_value(call)) return value_after(call, is_real, before);
  return call.member == Member::store ? std::nullopt : std::optional(before);
}

std::optional<double> value_before(const ElementCall& call, bool is_real) {
  if (call.member == Member::store || (is_real && call.member >= Member::mul)) return std::nullopt;
  if (returns_old_value(call)) return call.returned;
  const auto undo = [&](Member inverse) {
    return compute_member(inverse, is_real, call.returned, call.operand);
  };
  switch (call.member) {
    case Member::add: return undo(Member::sub);
    case Member::sub: return undo(Member::add);
    case Member::inc: return undo(Member::dec);
    case Member::dec: return undo(Member::inc);
    case Member::bit_xor: return undo(Member::bit_xor);
    default: return std::nullopt;
  }
}

std::string spelled(const ElementCall& call, const std::string& element) {
  const auto [name, symbol] = names_of(call.member);
  const bool takes_nothing = steps_by_one(call.member) || call.member == Member::load;
  const std::string operand = takes_nothing ? "" : text(call.operand);
  switch (call.spelling) {
    case Spelling::postfix: return element + symbol;
    case Spelling::fetch_last: return text(element, '.', name, "_fetch(", operand, ')');
    case Spelling::fetch_first:
      return text(element, call.member > Member::exchange ? ".fetch_" : ".", name, '(', operand,
                  ')');
    default:
      if (call.member == Member::load) return "T(" + element + ')';
      return takes_nothing ? symbol + element : text(element, ' ', symbol, ' ', operand);
  }
}

}  // namespace atomicheck::detail::containers
