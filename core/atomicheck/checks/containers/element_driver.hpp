// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Makes an ElementCall. Out of line, so that Views with one type of element share the code.

#include <Kokkos_Core.hpp>

#include "atomicheck/checks/containers/element_call.hpp"

namespace atomicheck::detail::containers {

template <class T, class Element>
KOKKOS_FORCEINLINE_FUNCTION T call_operator(const Element& element, const ElementCall& call,
                                            T operand) {
  const bool is_postfix = call.spelling == Spelling::postfix;
  if constexpr (std::is_integral_v<T>) {
    switch (call.op) {
      case Op::mod: return element %= operand;
      case Op::bit_and: return element &= operand;
      case Op::bit_or: return element |= operand;
      case Op::bit_xor: return element ^= operand;
      case Op::lshift: return element <<= operand;
      case Op::rshift: return element >>= operand;
      default: break;
    }
  }
  switch (call.op) {
    case Op::store: return element = operand;
    case Op::add: return element += operand;
    case Op::sub: return element -= operand;
    case Op::inc: return is_postfix ? element++ : ++element;
    case Op::dec: return is_postfix ? element-- : --element;
    case Op::mul: return element *= operand;
    case Op::div: return element /= operand;
    default: return element;
  }
}

template <class T, class Reference>
KOKKOS_FORCEINLINE_FUNCTION T call_member(const Reference& cell, const ElementCall& call, T x) {
  const bool first = call.spelling == Spelling::fetch_first;
  if (call.spelling < Spelling::fetch_first) return call_operator(cell, call, x);
  if constexpr (std::is_integral_v<T>) {
    switch (call.op) {
      case Op::mod: return first ? cell.fetch_mod(x) : cell.mod_fetch(x);
      case Op::bit_and: return first ? cell.fetch_and(x) : cell.and_fetch(x);
      case Op::bit_or: return first ? cell.fetch_or(x) : cell.or_fetch(x);
      case Op::bit_xor: return first ? cell.fetch_xor(x) : cell.xor_fetch(x);
      case Op::nand: return first ? cell.fetch_nand(x) : cell.nand_fetch(x);
      case Op::lshift: return first ? cell.fetch_lshift(x) : cell.lshift_fetch(x);
      case Op::rshift: return first ? cell.fetch_rshift(x) : cell.rshift_fetch(x);
      default: break;
    }
  }
  switch (call.op) {
    case Op::store: cell.store(x); return x;
    case Op::exchange: return cell.exchange(x);
    case Op::add: return first ? cell.fetch_add(x) : cell.add_fetch(x);
    case Op::sub: return first ? cell.fetch_sub(x) : cell.sub_fetch(x);
    case Op::inc: return first ? cell.fetch_inc() : cell.inc_fetch();
    case Op::dec: return first ? cell.fetch_dec() : cell.dec_fetch();
    case Op::min: return first ? cell.fetch_min(x) : cell.min_fetch(x);
    case Op::max: return first ? cell.fetch_max(x) : cell.max_fetch(x);
    case Op::mul: return first ? cell.fetch_mul(x) : cell.mul_fetch(x);
    case Op::div: return first ? cell.fetch_div(x) : cell.div_fetch(x);
    default: return cell.load();
  }
}

template <class T, bool has_members, class Element>
ATOMICHECK_OUT_OF_LINE T make_call(const Element& element, const ElementCall& call) {
  const auto operand = static_cast<T>(call.operand);
  T result;
  if constexpr (has_members) {
    result = call_member(element, call, operand);
  } else {
    result = call_operator(element, call, operand);
  }
  // An operand that outlives the call cannot share the result's register. That keeps g++'s
  // result-overwrites-operand, which the family `call_sites` checks for, out of these checks.
  [[maybe_unused]] const volatile T outlives_call = operand;
  return result;
}

}  // namespace atomicheck::detail::containers
