// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// CUDA's, HIP's and SYCL's own atomics, which tell a fault of Kokkos's from one of the vendor's.

#include <string>
#include <vector>

#include "atomicheck/backend/intrinsics.hpp"
#include "atomicheck/subject/subject.hpp"

namespace atomicheck::detail {

// Which functions there are depends on the C++ type, which a TypeModel does not tell.
template <Flavour flavour, class T>
struct Native {
  static constexpr const char* name = flavour == Flavour::plain    ? "native"
                                      : flavour == Flavour::system ? "native_system"
                                      : flavour == Flavour::unsafe ? "native_unsafe"
                                                                   : "native_safe";

  static std::vector<ApiCall> api(const TypeModel& /*type*/) {
    std::vector<ApiCall> api;
    for (const Op op : {Op::add, Op::sub, Op::min, Op::max, Op::bit_and, Op::bit_or, Op::bit_xor,
                        Op::inc_mod, Op::dec_mod, Op::exchange, Op::compare_exchange}) {
      if (!native::exists<flavour, T>(op)) continue;
      const std::string spelling = native::spelling(flavour, op);
      const std::string function = spelling.substr(0, spelling.find('('));
      const Call call{op, Form::fetch_op};
      api.push_back({call, name_of(call), spelling,
                     native::has<flavour, T>(op) ? "" : "there is no such " + function});
    }
    return api;
  }

  KOKKOS_FORCEINLINE_FUNCTION static T apply([[maybe_unused]] Call call, [[maybe_unused]] T* cell,
                                             const T& operand, [[maybe_unused]] const T& expected) {
    KOKKOS_IF_ON_DEVICE((return native::apply<flavour>(call.op, cell, operand, expected);))
    KOKKOS_IF_ON_HOST((return no_such_call(operand);))
  }
};

}  // namespace atomicheck::detail
