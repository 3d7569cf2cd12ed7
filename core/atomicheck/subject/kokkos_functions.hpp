// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>

#include <vector>

#include "atomicheck/model/types.hpp"
#include "atomicheck/subject/subject.hpp"

namespace atomicheck::detail {

// Kokkos::atomic_add, atomic_fetch_add, atomic_add_fetch and their kin.
struct KokkosFunctions {
  static constexpr const char* name = "kokkos";

  static constexpr bool has(Call call) {
    const bool came_late = call.op == Op::mod || call.op == Op::bit_xor || call.op == Op::nand ||
                           call.op == Op::lshift || call.op == Op::rshift;
    return KOKKOS_VERSION >= 40500 || call.form != Form::discard || !came_late;
  }

  static std::vector<ApiCall> api(const TypeModel& type) {
    std::vector<ApiCall> api;
    for (int index = 0; index < op_count; ++index) {
      const auto op = static_cast<Op>(index);
      if (!is_kokkos_update(op) || !type.has(op)) continue;
      for (const Form form : {Form::discard, Form::fetch_op, Form::op_fetch}) {
        api.push_back(function_call({op, form}, "Kokkos::atomic_"));
        if (!has({op, form})) {
          api.back().skip_reason = "Kokkos::atomic_" + api.back().name + " came in Kokkos 4.5";
        }
      }
    }
    for (const Call call : {load_call, store_call, exchange_call, compare_exchange_call}) {
      if (type.has(call.op)) api.push_back(function_call(call, "Kokkos::atomic_"));
    }
    return api;
  }

#define ATOMICHECK_RETURNING(OP, NAME, ...)                                               \
  case Op::OP:                                                                            \
    if constexpr (has_op<Op::OP, T>) {                                                    \
      if (call.form == Form::fetch_op) return Kokkos::atomic_fetch_##NAME(__VA_ARGS__);   \
      if (call.form == Form::op_fetch) return Kokkos::atomic_##NAME##_fetch(__VA_ARGS__); \
    }                                                                                     \
    break;
#define ATOMICHECK_ALL_FORMS(OP, NAME, ...)                                               \
  case Op::OP:                                                                            \
    if constexpr (has_op<Op::OP, T>) {                                                    \
      if (call.form == Form::fetch_op) return Kokkos::atomic_fetch_##NAME(__VA_ARGS__);   \
      if (call.form == Form::op_fetch) return Kokkos::atomic_##NAME##_fetch(__VA_ARGS__); \
      Kokkos::atomic_##NAME(__VA_ARGS__);                                                 \
      return operand;                                                                     \
    }                                                                                     \
    break;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T apply(Call call, T* cell, const T& operand,
                                             [[maybe_unused]] const T& expected) {
    // clang-format off
    switch (call.op) {
      ATOMICHECK_ALL_FORMS(add, add, cell, operand)
      ATOMICHECK_ALL_FORMS(sub, sub, cell, operand)
      ATOMICHECK_ALL_FORMS(mul, mul, cell, operand)
      ATOMICHECK_ALL_FORMS(div, div, cell, operand)
      ATOMICHECK_ALL_FORMS(min, min, cell, operand)
      ATOMICHECK_ALL_FORMS(max, max, cell, operand)
      ATOMICHECK_ALL_FORMS(bit_and, and, cell, operand)
      ATOMICHECK_ALL_FORMS(bit_or, or, cell, operand)
      ATOMICHECK_ALL_FORMS(inc, inc, cell)
      ATOMICHECK_ALL_FORMS(dec, dec, cell)
#if KOKKOS_VERSION >= 40500
      ATOMICHECK_ALL_FORMS(mod, mod, cell, operand)
      ATOMICHECK_ALL_FORMS(bit_xor, xor, cell, operand)
      ATOMICHECK_ALL_FORMS(nand, nand, cell, operand)
      ATOMICHECK_ALL_FORMS(lshift, lshift, cell, operand)
      ATOMICHECK_ALL_FORMS(rshift, rshift, cell, operand)
#else
      ATOMICHECK_RETURNING(mod, mod, cell, operand)
      ATOMICHECK_RETURNING(bit_xor, xor, cell, operand)
      ATOMICHECK_RETURNING(nand, nand, cell, operand)
      ATOMICHECK_RETURNING(lshift, lshift, cell, operand)
      ATOMICHECK_RETURNING(rshift, rshift, cell, operand)
#endif
      case Op::load: return Kokkos::atomic_load(cell);
      case Op::store: Kokkos::atomic_store(cell, operand); return operand;
      case Op::exchange: return Kokkos::atomic_exchange(cell, operand);
      case Op::compare_exchange:
        if constexpr (has_op<Op::compare_exchange, T>) {
          return Kokkos::atomic_compare_exchange(cell, expected, operand);
        }
        break;
      default: break;
    }
    // clang-format on
    return no_such_call(operand);
  }

#undef ATOMICHECK_ALL_FORMS
#undef ATOMICHECK_RETURNING
};

}  // namespace atomicheck::detail
