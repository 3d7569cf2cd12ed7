// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <array>
#include <vector>

#include "atomicheck/user/describe_user_type.hpp"
#include "atomicheck/user/overloads.hpp"

namespace atomicheck::detail {

struct PlainOperators {
  template <class T>
  KOKKOS_FUNCTION static T apply(Call call, T* cell, const T& operand, const T& expected) {
    const Effect<T> effect = effect_of(call, *cell, operand, expected);
    *cell = effect.stored;
    return effect.returned;
  }
};

#define ATOMICHECK_NEAR_MISS(OP, OPERATOR)                                   \
  if constexpr (!has_op<Op::OP, T>) {                                        \
    if constexpr (requires(T to, T a, T b) { to = a OPERATOR b; }) {         \
      found[static_cast<int>(Op::OP)] = NearMiss::not_const;                 \
    } else if constexpr (requires(T to, const T b) { to OPERATOR## = b; }) { \
      found[static_cast<int>(Op::OP)] = NearMiss::compound_assignment;       \
    }                                                                        \
  }

template <class T>
std::array<NearMiss, op_count> near_misses() {
  std::array<NearMiss, op_count> found{};
  ATOMICHECK_NEAR_MISS(add, +)
  ATOMICHECK_NEAR_MISS(sub, -)
  ATOMICHECK_NEAR_MISS(mul, *)
  ATOMICHECK_NEAR_MISS(div, /)
  ATOMICHECK_NEAR_MISS(bit_and, &)
  ATOMICHECK_NEAR_MISS(bit_or, |)
  ATOMICHECK_NEAR_MISS(bit_xor, ^)
  return found;
}

#undef ATOMICHECK_NEAR_MISS

template <class T, class Execution>
PreparedType prepare_type(const std::vector<T>& samples) {
  require_running_kokkos();
  PreparedType prepared;
  prepared.target = make_target<Execution, overloads::OwnOrKokkos, T>("");
  prepared.run_plain_cases = run_cases<Execution, PlainOperators, T>;
  prepared.overloads = overloads::find<T>(overloads::EveryCall());
  prepared.near_misses = near_misses<T>();
  describe_user_type<T, Execution>(prepared, samples);
  return prepared;
}

}  // namespace atomicheck::detail
