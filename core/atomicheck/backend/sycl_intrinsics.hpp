// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// sycl::atomic_ref, at device or system scope. Included by intrinsics.hpp.

#include <Kokkos_Core.hpp>
#include <string>
#include <type_traits>

#include "atomicheck/backend/backend.hpp"
#include "atomicheck/model/call.hpp"

namespace atomicheck::detail::native {

inline constexpr bool has_unsafe_add = false;

template <Flavour flavour, class T>
constexpr bool exists(Op op) {
  if (!std::is_arithmetic_v<T> || (sizeof(T) != 4 && sizeof(T) != 8)) return false;
  switch (op) {
    case Op::add:
    case Op::sub:
    case Op::min:
    case Op::max:
    case Op::exchange:
    case Op::compare_exchange: return true;
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor: return std::is_integral_v<T>;
    default: return false;
  }
}

template <Flavour flavour, class T>
constexpr bool has(Op op) {
  return exists<flavour, T>(op);
}

inline std::string spelling(Flavour flavour, Op op) {
  const std::string member = op == Op::compare_exchange
                                 ? "compare_exchange_strong($2, $1)"
                                 : name_of(Call{op, Form::fetch_op}) + "($1)";
  return std::string("sycl::atomic_ref<T, relaxed, ") +
         (flavour == Flavour::system ? "system" : "device") + ">(cell)." + member;
}

template <Flavour flavour, class T>
KOKKOS_FORCEINLINE_FUNCTION T apply(Op op, T* address, const T& operand, T expected) {
  using Scope = sycl::memory_scope;
  const SyclAtomic<T, flavour == Flavour::system ? Scope::system : Scope::device> cell(*address);
  if constexpr (std::is_integral_v<T>) {
    if (op == Op::bit_and) return cell.fetch_and(operand);
    if (op == Op::bit_or) return cell.fetch_or(operand);
    if (op == Op::bit_xor) return cell.fetch_xor(operand);
  }
  switch (op) {
    case Op::add: return cell.fetch_add(operand);
    case Op::sub: return cell.fetch_sub(operand);
    case Op::min: return cell.fetch_min(operand);
    case Op::max: return cell.fetch_max(operand);
    case Op::exchange: return cell.exchange(operand);
    case Op::compare_exchange: cell.compare_exchange_strong(expected, operand); return expected;
    default: Kokkos::abort("atomicheck: sycl::atomic_ref has no such function"); return operand;
  }
}

}  // namespace atomicheck::detail::native
