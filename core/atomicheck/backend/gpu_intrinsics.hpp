// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The functions that CUDA and HIP both name. Included by intrinsics.hpp.

#include <Kokkos_Core.hpp>
#include <type_traits>

#include "atomicheck/backend/backend.hpp"
#include "atomicheck/model/arithmetic.hpp"

namespace atomicheck::detail::native {

inline constexpr bool has_unsafe_add = DeviceBackend::has_unsafe_add;
inline constexpr bool is_hip = has_unsafe_add;
using Bfloat16 = DeviceBackend::Bfloat16;
using Bfloat162 = DeviceBackend::Bfloat162;

template <class T, class... Candidates>
inline constexpr bool is_any_of = (std::is_same_v<T, Candidates> || ...);

template <class T>
inline constexpr bool has_half_components = is_half<typename Components<T>::Scalar>;

// The vendor's type with the same bits as T.
template <class T, bool is_brain = std::is_same_v<typename Components<T>::Scalar, BHalf>>
using VendorType = std::conditional_t<
    !has_half_components<T>, T,
    std::conditional_t<sizeof(T) == 2, std::conditional_t<is_brain, Bfloat16, __half>,
                       std::conditional_t<is_brain, Bfloat162, __half2>>>;

// HIP's overloads differ from release to release. They are no templates, so they can be detected.
template <Flavour flavour, class T, class V = VendorType<T>>
KOKKOS_FUNCTION constexpr bool has_add() {
  if constexpr (!is_hip) {
    return flavour == Flavour::plain || (flavour == Flavour::system && !has_half_components<T>);
  } else if constexpr (flavour == Flavour::unsafe) {
    return requires(V * cell) { unsafeAtomicAdd(cell, *cell); };
  } else if constexpr (flavour == Flavour::safe) {
    return requires(V * cell) { safeAtomicAdd(cell, *cell); };
  } else if constexpr (flavour == Flavour::system) {
    return requires(V * cell) { atomicAdd_system(cell, *cell); };
  } else {
    return requires(V * cell) { atomicAdd(cell, *cell); };
  }
}

// What either vendor has for the type.
template <Flavour flavour, class T>
KOKKOS_FUNCTION constexpr bool exists(Op op) {
  constexpr bool is_word = is_any_of<T, int, unsigned, unsigned long long>;
  if (flavour == Flavour::unsafe || flavour == Flavour::safe)
    return op == Op::add && !is_integer<T>;
  switch (op) {
    case Op::add: return !std::is_same_v<T, long long>;
    case Op::sub: return is_any_of<T, int, unsigned>;
    case Op::min:
    case Op::max: return is_integer<T>;
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor:
    case Op::compare_exchange: return is_word;
    case Op::inc_mod:
    case Op::dec_mod: return std::is_same_v<T, unsigned>;
    case Op::exchange: return is_word || std::is_same_v<T, float>;
    default: return false;
  }
}

// What this vendor has.
template <Flavour flavour, class T>
KOKKOS_FUNCTION constexpr bool has(Op op) {
  if (!exists<flavour, T>(op)) return false;
  if (op == Op::add) return has_add<flavour, T>();
  return !(is_hip && flavour == Flavour::system && (op == Op::inc_mod || op == Op::dec_mod));
}

template <class To, class From>
__device__ To with_same_bits(const From& from) {
  return object_at<To>(&from);
}

// Re-arms a cell of a type for which the vendor has no exchange.
template <class T>
__device__ T exchange_bits(T* cell, const T& value) {
  using Bits = std::conditional_t<sizeof(T) == 2, unsigned short,
                                  std::conditional_t<sizeof(T) == 4, unsigned, unsigned long long>>;
  return with_same_bits<T>(
      DeviceBackend::exchange(reinterpret_cast<Bits*>(cell), with_same_bits<Bits>(value)));
}

#define ATOMICHECK_NATIVE(OP, NAME, ...)                                         \
  if constexpr (has<flavour, T>(Op::OP) && flavour == Flavour::plain) {          \
    if (op == Op::OP) return with_same_bits<T>(atomic##NAME(cell, __VA_ARGS__)); \
  } else if constexpr (has<flavour, T>(Op::OP) && flavour == Flavour::system) {  \
    if (op == Op::OP) return atomic##NAME##_system(cell, __VA_ARGS__);           \
  }

template <Flavour flavour, class T>
__device__ __forceinline__ T apply(Op op, T* address, const T& value,
                                   [[maybe_unused]] const T& expected) {
  [[maybe_unused]] auto* cell = reinterpret_cast<VendorType<T>*>(address);
  [[maybe_unused]] const auto operand = with_same_bits<VendorType<T>>(value);
  ATOMICHECK_NATIVE(add, Add, operand)
  ATOMICHECK_NATIVE(sub, Sub, operand)
  ATOMICHECK_NATIVE(min, Min, operand)
  ATOMICHECK_NATIVE(max, Max, operand)
  ATOMICHECK_NATIVE(bit_and, And, operand)
  ATOMICHECK_NATIVE(bit_or, Or, operand)
  ATOMICHECK_NATIVE(bit_xor, Xor, operand)
  ATOMICHECK_NATIVE(inc_mod, Inc, operand)
  ATOMICHECK_NATIVE(dec_mod, Dec, operand)
  ATOMICHECK_NATIVE(exchange, Exch, operand)
  ATOMICHECK_NATIVE(compare_exchange, CAS, expected, operand)
  if constexpr (flavour == Flavour::unsafe && has<flavour, T>(Op::add)) {
    if (op == Op::add) return with_same_bits<T>(unsafeAtomicAdd(cell, operand));
  } else if constexpr (flavour == Flavour::safe && has<flavour, T>(Op::add)) {
    if (op == Op::add) return with_same_bits<T>(safeAtomicAdd(cell, operand));
  }
  if (op != Op::exchange) Kokkos::abort("atomicheck: the vendor has no such function");
  return exchange_bits(address, value);
}

#undef ATOMICHECK_NATIVE

}  // namespace atomicheck::detail::native
