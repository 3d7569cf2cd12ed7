// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "atomicheck/checks/call_sites/kernel/calls.hpp"

namespace atomicheck::detail::call_sites {

// The condition makes a compiler keep the operand and the result in one register, so it must not
// write the result before it has finished with the operand.
template <Op op, class T, class WantsNewValue>
struct Reassigned {
  static constexpr Use use = WantsNewValue::value ? Use::new_value : Use::old_value;

  KOKKOS_FORCEINLINE_FUNCTION static void run(const Arguments& arguments, int thread) {
    Slot<T>& slot = static_cast<Slot<T>*>(arguments.data)[thread];
    T x = slot.operand;
    if (slot.expected != 0) x = call<op, use>(&slot.cell, x);
    slot.returned = x;
  }

  static void add(const Registration& to) { add_reassigned(to, op, use, model_of<T>()); }
};

template <class T, class WantsNewValue>
using ReassignedForm =
    typename Each<Reassigned, T, WantsNewValue>::template Of<Op::add, Op::sub, Op::max, Op::bit_and,
                                                             Op::bit_or, Op::bit_xor, Op::nand>;

template <class T>
using ReassignedSites = Join<ReassignedForm<T, std::false_type>, ReassignedForm<T, std::true_type>>;

}  // namespace atomicheck::detail::call_sites
