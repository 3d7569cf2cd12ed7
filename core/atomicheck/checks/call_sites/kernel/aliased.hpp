// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "atomicheck/checks/call_sites/kernel/calls.hpp"

namespace atomicheck::detail::call_sites {

// `alias` points to the cell, as view(j) does to view(i) when the indices turn out equal. A call
// that reads the cell as another type lets the compiler assume that it does not.
template <Op op, class T>
struct Aliased {
  KOKKOS_FORCEINLINE_FUNCTION static void run(const Arguments& arguments, int thread) {
    Slot<T>& slot = static_cast<Slot<T>*>(arguments.data)[thread];
    T* alias = &static_cast<Slot<T>*>(arguments.other)[thread].cell;
    const T operand = slot.operand;
    const T plainly_stored = slot.expected;
    call<op, Use::old_value>(&slot.cell, operand);
    *alias = plainly_stored;
    const T returned = call<op, Use::old_value>(&slot.cell, operand);
    slot.expected = *alias;
    slot.returned = returned;
  }

  static void add(const Registration& to) { add_aliased(to, op, model_of<T>()); }
};

template <class T>
using AliasedSites = typename Each<Aliased, T>::template Of<Op::add, Op::mul, Op::min, Op::max,
                                                            Op::load, Op::exchange>;

}  // namespace atomicheck::detail::call_sites
