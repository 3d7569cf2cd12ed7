// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <vector>

#include "atomicheck/model/types.hpp"
#include "atomicheck/subject/desul_tags.hpp"
#include "atomicheck/subject/subject.hpp"

namespace atomicheck::detail {

// Every update that can have an instruction of its own, and mul for those that never have. The
// other forms of a call are tried on add.
inline std::vector<ApiCall> desul_api(const TypeModel& type, Ordering ordering) {
  std::vector<Call> calls{load_call,
                          store_call,
                          exchange_call,
                          compare_exchange_call,
                          {Op::add, Form::discard},
                          {Op::add, Form::op_fetch}};
  for (const Op op :
       {Op::add, Op::sub, Op::mul, Op::min, Op::max, Op::bit_and, Op::bit_or, Op::bit_xor}) {
    if (applies_to(op, type.kind)) calls.push_back({op, Form::fetch_op});
  }
  const std::string tail =
      std::string(", ") + name_of(ordering.order) + ", " + name_of(ordering.scope);
  std::vector<ApiCall> api;
  for (const Call call : calls) {
    if (is_valid_for(call.op, ordering.order))
      api.push_back(function_call(call, "desul::atomic_", tail));
  }
  return api;
}

// desul's calls under one order and scope.
template <Order order, Scope scope>
struct DesulAt {
  static constexpr const char* name = "desul";

  static std::vector<ApiCall> api(const TypeModel& type) { return desul_api(type, {order, scope}); }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T apply(Call call, T* cell, const T& operand,
                                             const T& expected) {
    const DesulOrder<order> o;
    const DesulScope<scope> s;
    if constexpr (compiles<T>(Op::load, order)) {
      if (call.op == Op::load) return desul::atomic_load(cell, o, s);
    }
    if constexpr (compiles<T>(Op::store, order)) {
      if (call.op == Op::store) {
        desul::atomic_store(cell, operand, o, s);
        return operand;
      }
    }
    if constexpr (has_op<Op::min, T>) {
      if (call.op == Op::mul) return desul::atomic_fetch_mul(cell, operand, o, s);
      if (call.op == Op::min) return desul::atomic_fetch_min(cell, operand, o, s);
      if (call.op == Op::max) return desul::atomic_fetch_max(cell, operand, o, s);
    }
    if constexpr (is_integer<T>) {
      if (call.op == Op::bit_and) return desul::atomic_fetch_and(cell, operand, o, s);
      if (call.op == Op::bit_or) return desul::atomic_fetch_or(cell, operand, o, s);
      if (call.op == Op::bit_xor) return desul::atomic_fetch_xor(cell, operand, o, s);
    }
    switch (call.op) {
      case Op::exchange: return desul::atomic_exchange(cell, operand, o, s);
      case Op::compare_exchange:
        return desul::atomic_compare_exchange(cell, expected, operand, o, s);
      case Op::sub: return desul::atomic_fetch_sub(cell, operand, o, s);
      case Op::add:
        if (call.form == Form::fetch_op) return desul::atomic_fetch_add(cell, operand, o, s);
        if (call.form == Form::op_fetch) return desul::atomic_add_fetch(cell, operand, o, s);
        desul::atomic_add(cell, operand, o, s);
        return operand;
      default: return no_such_call(operand);
    }
  }
};

// The same under an order and scope that are chosen at run time, so that one kernel serves all.
struct DesulOrdered {
  static constexpr const char* name = "desul";

  Ordering ordering;

  std::vector<ApiCall> api(const TypeModel& type) const { return desul_api(type, ordering); }

  template <class T, int Candidate = 0>
  KOKKOS_FORCEINLINE_FUNCTION T apply(Call call, T* cell, const T& operand,
                                      const T& expected) const {
    if constexpr (Candidate < ordering_count) {
      return ordering.number() == Candidate
                 ? apply_at<Candidate>(call, cell, operand, expected)
                 : apply<T, Candidate + 1>(call, cell, operand, expected);
    } else {
      return no_such_call(operand);
    }
  }

 private:
  template <int Number, class T>
  static ATOMICHECK_OUT_OF_LINE T apply_at([[maybe_unused]] Call call, [[maybe_unused]] T* cell,
                                           const T& operand, [[maybe_unused]] const T& expected) {
    using At = DesulAt<Ordering::of(Number).order, Ordering::of(Number).scope>;
    T returned = operand;
    KOKKOS_IF_ON_HOST((returned = At::apply(call, cell, operand, expected);))
    KOKKOS_IF_ON_DEVICE((
        if constexpr (device_has<T>(Ordering::of(Number).scope)) {
          returned = At::apply(call, cell, operand, expected);
        } else { no_such_call(operand); }))
    return returned;
  }
};

}  // namespace atomicheck::detail
