// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <type_traits>
#include <utility>
#include <vector>

#include "unit_test/self/planted/fault.hpp"
#include "unit_test/self/planted/locks_and_memory.hpp"
#include "unit_test/self/planted/lost_update.hpp"
#include "unit_test/self/planted/neighbours.hpp"
#include "unit_test/self/planted/planted_faults.hpp"
#include "unit_test/self/planted/signedness.hpp"
#include "unit_test/self/planted/special_values.hpp"
#include "unit_test/self/planted/wide_values.hpp"
#include "unit_test/self/planted/wrong_operation.hpp"
#include "unit_test/self/planted/wrong_return.hpp"

namespace atomicheck::detail::planted {

template <class Numbers>
struct SubjectWith;

// Kokkos, but for the fault and the call that its parameters name. One kernel serves all faults.
template <int... numbers>
struct SubjectWith<std::integer_sequence<int, numbers...>> {
  static constexpr const char* name = "none";

  FaultyCall faulty;

  static std::vector<ApiCall> api(const TypeModel& type) {
    std::vector<ApiCall> api = KokkosFunctions::api(type);
    for (const ApiCall& api_call : DesulExtras::api(type)) {
      if (is_update(api_call.call.op)) api.push_back(api_call);
    }
    return api;
  }

  template <class T>
  static std::vector<PlantedFault> hand_written() {
    std::vector<PlantedFault> faults;
    const auto add = [&]<class F>(std::uint16_t number, F /*fault*/) {
      if (std::is_same_v<typename F::T, T>)
        faults.push_back({F::name, {number, F::faulty_call}, F::catcher});
    };
    (add(first_hand_written + numbers, HandWritten<numbers>()), ...);
    return faults;
  }

  template <class T>
  KOKKOS_FUNCTION T apply(Call call, T* cell, const T& operand, const T& expected) const {
    const int fault = call == faulty.call ? faulty.fault : int{no_fault};
    if (fault == not_atomic)
      return call_negative_control(NegativeControl::racy, call, cell, operand, expected);
    if (fault == wrong_return) return returning_wrongly(call, cell, operand, expected);
    if (fault == no_fault) return call_right(call, cell, operand, expected);
    T returned = operand;
    (apply_fault<numbers>(fault, cell, operand, expected, returned), ...);
    return returned;
  }

 private:
  template <int number, class T>
  KOKKOS_FORCEINLINE_FUNCTION static void apply_fault([[maybe_unused]] int fault,
                                                      [[maybe_unused]] T* cell,
                                                      [[maybe_unused]] const T& operand,
                                                      [[maybe_unused]] const T& expected,
                                                      [[maybe_unused]] T& returned) {
    using F = HandWritten<number>;
    if constexpr (std::is_same_v<typename F::T, T>) {
      if (fault == first_hand_written + number) returned = F::apply(cell, operand, expected);
    }
  }

  // The new value for the old, and the old for the new. A load returns what was last in a register.
  template <class T>
  KOKKOS_FUNCTION static T returning_wrongly(Call call, T* cell, const T& operand,
                                             const T& expected) {
    const T old = call_right(Call{call.op, Form::fetch_op}, cell, operand, expected);
    if (call.op == Op::load) return operand;
    return call.form == Form::op_fetch ? old : next_value(call.op, old, operand, expected);
  }
};

using PlantedSubject = SubjectWith<std::make_integer_sequence<int, __COUNTER__ - first_counted>>;

}  // namespace atomicheck::detail::planted
