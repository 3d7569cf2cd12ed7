// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "atomicheck/checks/call_sites/kernel/calls.hpp"

namespace atomicheck::detail::call_sites {

// As in a function that serves cells in every kind of memory.
template <Op op, class T>
ATOMICHECK_OUT_OF_LINE T call_out_of_line(T* cell, T operand, T expected) {
  return call<op, Use::old_value>(cell, operand, expected);
}

template <Op op, class T, class OutOfLine = std::false_type>
struct OnStack {
  static constexpr unsigned uses =
      forms_of<op> &
      (OutOfLine::value ? use_set<Use::old_value> : use_set<Use::none, Use::old_value>);
  // Lanes that leave a loop at different times could deadlock in desul's lock loop on CUDA.
  static constexpr bool repeats = sizeof(T) == 4 || sizeof(T) == 8;

  template <Use use>
  KOKKOS_FORCEINLINE_FUNCTION static void update(Slot<T>* slots, int thread) {
    Slot<T>& slot = slots[static_cast<int>(use)];
    const T operand = op == Op::add ? T(1) : slot.operand;
    const T expected = slot.expected;
    T cells[8];
    for (T& cell : cells) cell = expected;
    cells[0] = slot.cell;
    for (int time = 0; time <= (repeats ? thread : 0); ++time) {
      if constexpr (OutOfLine::value) {
        slot.returned = call_out_of_line<op>(cells, operand, expected);
      } else if constexpr (use == Use::none) {
        call<op, use>(cells, operand, expected);
      } else {
        slot.returned = call<op, use>(cells, operand, expected);
      }
    }
    slot.cell = cells[0];
    slot.expected = cells[1 + thread % 7];
  }

  KOKKOS_FORCEINLINE_FUNCTION static void run(const Arguments& arguments, int thread) {
    Slot<T>* slots = static_cast<Slot<T>*>(arguments.data) + thread * use_count;
    if constexpr (contains(uses, Use::none)) update<Use::none>(slots, thread);
    if constexpr (contains(uses, Use::old_value)) update<Use::old_value>(slots, thread);
  }

  static void add(const Registration& to) {
    add_stack(to, {op, uses, &model_of<T>(), repeats, OutOfLine::value});
  }
};

template <class T>
using StackSites =
    typename Each<OnStack, T>::template Of<Op::add, Op::sub, Op::mul, Op::min, Op::max, Op::bit_and,
                                           Op::bit_or, Op::bit_xor, Op::load, Op::store,
                                           Op::exchange, Op::compare_exchange>;

}  // namespace atomicheck::detail::call_sites
