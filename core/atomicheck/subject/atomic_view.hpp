// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>

#include <type_traits>
#include <vector>

#include "atomicheck/model/types.hpp"
#include "atomicheck/subject/subject.hpp"

namespace atomicheck::detail {

// The operators of an element of a View with MemoryTraits<Atomic>.
struct AtomicView {
  static constexpr const char* name = "view";

  static std::vector<ApiCall> api(const TypeModel& type) {
    // Of the operators that do not assign, a class type gets only those that an element's
    // conversion can reach, and that differs between releases.
    const bool builtin = type.kind == Kind::integer || (type.kind == Kind::real && type.size > 2);
    std::vector<ApiCall> api;
    const auto add = [&](Call call, const std::string& call_name, const std::string& spelling) {
      if (applies_to(call.op, type.kind)) api.push_back({call, call_name, spelling, {}});
    };
    const auto plain = [](Op op) { return std::string(name_of(op)); };
    const auto symbol = [](Op op) { return std::string(operation(op).symbol); };
    for (int index = 0; index < op_count; ++index) {
      const auto op = static_cast<Op>(index);
      if (!is_update(op) || !takes_operand(op) || symbol(op).empty()) continue;
      add({op, Form::op_fetch}, plain(op) + "_assign", "cell() " + symbol(op) + "= $1");
      if (builtin) add({op, Form::peek}, plain(op), "cell() " + symbol(op) + " $1");
    }
    add(load_call, "load", "T(cell())");
    add({Op::store, Form::op_fetch}, "assign", "cell() = $1");
    add({Op::copy, Form::discard}, "assign_element", "other() = $1; cell() = other()");
    if (!assigns_elements<int>) api.back().skip_reason = "a(0) = a(1) does not compile here";
    if (!builtin) return api;

    for (const Op op : {Op::inc, Op::dec}) {
      add({op, Form::op_fetch}, "pre_" + plain(op), symbol(op) + "cell()");
      add({op, Form::fetch_op}, "post_" + plain(op), "cell()" + symbol(op));
    }
    for (const Op op : {Op::logical_not, Op::complement})
      add({op, Form::peek}, plain(op), symbol(op) + "cell()");
    for (const Op op : {Op::logical_and, Op::logical_or, Op::equal, Op::not_equal, Op::less,
                        Op::less_equal, Op::greater, Op::greater_equal}) {
      add({op, Form::peek}, plain(op), "cell() " + symbol(op) + " $1");
    }
    return api;
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T apply(Call call, T* address, const T& operand,
                                             const T& /*expected*/) {
    const View<T> cell(address);
    if constexpr (is_integer<T> || std::is_floating_point_v<T>) {
      if (call.form == Form::peek) return peek(call.op, cell, operand);
      if (call.op == Op::inc) return call.form == Form::fetch_op ? cell()++ : ++cell();
      if (call.op == Op::dec) return call.form == Form::fetch_op ? cell()-- : --cell();
    }
    if constexpr (has_op<Op::add, T>) {
      if (call.op == Op::add) return cell() += operand;
      if (call.op == Op::sub) return cell() -= operand;
    }
    if constexpr (has_op<Op::mul, T>) {
      if (call.op == Op::mul) return cell() *= operand;
      if (call.op == Op::div) return cell() /= operand;
    }
    if constexpr (is_integer<T>) {
      if (call.op == Op::mod) return cell() %= operand;
      if (call.op == Op::bit_and) return cell() &= operand;
      if (call.op == Op::bit_or) return cell() |= operand;
      if (call.op == Op::bit_xor) return cell() ^= operand;
      if (call.op == Op::lshift) return cell() <<= operand;
      if (call.op == Op::rshift) return cell() >>= operand;
    }
    switch (call.op) {
      case Op::load: return cell();
      case Op::store: return cell() = operand;
      case Op::copy:
        if constexpr (assigns_elements<T>) cell() = View<T>(const_cast<T*>(&operand))();
        return operand;
      case Op::exchange: return Kokkos::atomic_exchange(address, operand);
      default: return no_such_call(operand);
    }
  }

 private:
  template <class T>
  using View = Kokkos::View<T, Kokkos::LayoutRight, Kokkos::AnonymousSpace,
                            Kokkos::MemoryTraits<Kokkos::Unmanaged | Kokkos::Atomic>>;

  template <class T>
  static constexpr bool assigns_elements =
      std::is_assignable_v<typename View<T>::reference_type, typename View<T>::reference_type>;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T peek(Op op, const View<T>& cell, const T& operand) {
    if constexpr (is_integer<T>) {
      switch (op) {
        case Op::mod: return T(cell() % operand);
        case Op::bit_and: return T(cell() & operand);
        case Op::bit_or: return T(cell() | operand);
        case Op::bit_xor: return T(cell() ^ operand);
        case Op::lshift: return T(cell() << static_cast<unsigned>(operand));
        case Op::rshift: return T(cell() >> static_cast<unsigned>(operand));
        case Op::logical_and: return T(cell() && operand);
        case Op::logical_or: return T(cell() || operand);
        case Op::logical_not: return T(!cell());
        case Op::complement: return T(~cell());
        default: break;
      }
    }
    switch (op) {
      case Op::add: return T(cell() + operand);
      case Op::sub: return T(cell() - operand);
      case Op::mul: return T(cell() * operand);
      case Op::div: return T(cell() / operand);
      case Op::equal: return T(cell() == operand);
      case Op::not_equal: return T(cell() != operand);
      case Op::less: return T(cell() < operand);
      case Op::less_equal: return T(cell() <= operand);
      case Op::greater: return T(cell() > operand);
      case Op::greater_equal: return T(cell() >= operand);
      default: return no_such_call(operand);
    }
  }
};

}  // namespace atomicheck::detail
