// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>

#include <vector>

#include "atomicheck/model/types.hpp"
#include "atomicheck/subject/subject.hpp"

namespace atomicheck::detail {

// What desul has and Kokkos does not wrap: the wrapping increment and decrement, and the
// compare-exchange that reports success. Relaxed and at device scope, as Kokkos's own calls are.
struct DesulExtras {
  static constexpr const char* name = "desul";

  static constexpr bool has(Op op, Kind kind, bool has_sign) {
    return operation(op).layer == Layer::desul && applies_to(op, kind) &&
           !(has_sign && operation(op).operands == Operands::wrap_limit);
  }

  static std::vector<ApiCall> api(const TypeModel& type) {
    const auto api_call = [](Call call) {
      return function_call(call, "desul::atomic_", ", relaxed, device");
    };
    std::vector<ApiCall> api{api_call(compare_exchange_strong_call)};
    for (int index = 0; index < op_count; ++index) {
      const auto op = static_cast<Op>(index);
      if (!has(op, type.kind, type.component.is_signed)) continue;
      for (const Form form : {Form::discard, Form::fetch_op, Form::op_fetch}) {
        api.push_back(api_call({op, form}));
        if (form != Form::fetch_op && !has_every_form<unsigned>) {
          api.back().skip_reason = "this desul has no atomic_" + api.back().name;
        }
      }
    }
    return api;
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T apply(Call call, T* cell, const T& operand,
                                             const T& expected) {
    const Order order;
    const Scope scope;
    if (call == exchange_call) return desul::atomic_exchange(cell, operand, order, scope);
    if (call == compare_exchange_strong_call) {
      T seen = expected;
      return desul::atomic_compare_exchange_strong(cell, seen, operand, order, order, scope)
                 ? operand
                 : seen;
    }
    if constexpr (is_integer<T> && !is_signed<T>) {
      const bool up = call.op == Op::inc_mod;
      if (call.form == Form::fetch_op) {
        return up ? desul::atomic_fetch_inc_mod(cell, operand, order, scope)
                  : desul::atomic_fetch_dec_mod(cell, operand, order, scope);
      }
      if constexpr (has_every_form<T>) {
        if (call.form == Form::op_fetch) {
          return up ? atomic_inc_mod_fetch(cell, operand, order, scope)
                    : atomic_dec_mod_fetch(cell, operand, order, scope);
        }
        up ? atomic_inc_mod(cell, operand, order, scope)
           : atomic_dec_mod(cell, operand, order, scope);
        return operand;
      }
    }
    return no_such_call(operand);
  }

 private:
  using Order = desul::MemoryOrderRelaxed;
  using Scope = desul::MemoryScopeDevice;

  // Unqualified, so that a desul without the names still compiles.
  template <class T>
  static constexpr bool has_every_form = requires(T* cell) {
    atomic_inc_mod(cell, *cell, Order{}, Scope{});
    atomic_inc_mod_fetch(cell, *cell, Order{}, Scope{});
  };
};

}  // namespace atomicheck::detail
