// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "atomicheck/checks/call_sites/kernel/calls.hpp"

namespace atomicheck::detail::call_sites {

// The address and the operand are kernel arguments, so a device's compiler knows that a warp shares
// them. It may then make one update for the warp, and compute each lane's result.
template <Op op, class T>
struct Uniform {
  KOKKOS_FORCEINLINE_FUNCTION static void run(const Arguments& arguments, int thread) {
    if ((arguments.lanes >> thread % 64 & 1) == 0) return;
    T operand;
    __builtin_memcpy(&operand, &arguments.operand, sizeof operand);
    auto* slots = static_cast<Slot<T>*>(arguments.data);
    Slot<T>& own = slots[use_count + thread];
    if constexpr (contains(forms_of<op>, Use::none)) {
      call<op, Use::none>(&slots[static_cast<int>(Use::none)].cell, operand);
    }
    own.returned = call<op, Use::old_value>(&slots[static_cast<int>(Use::old_value)].cell, operand);
    if constexpr (contains(forms_of<op>, Use::new_value)) {
      own.expected =
          call<op, Use::new_value>(&slots[static_cast<int>(Use::new_value)].cell, operand);
    }
  }

  static void add(const Registration& to) { add_uniform(to, op, forms_of<op>, model_of<T>()); }
};

template <class T>
using UniformSites =
    typename Each<Uniform, T>::template Of<Op::add, Op::sub, Op::min, Op::max, Op::bit_and,
                                           Op::bit_or, Op::bit_xor, Op::exchange>;

}  // namespace atomicheck::detail::call_sites
