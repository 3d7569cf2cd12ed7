// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The GPU vendor's own atomic functions.

#include <cstdint>
#include <string>

#include "atomicheck/backend/backend.hpp"
#include "atomicheck/model/operations.hpp"

namespace atomicheck::detail {

// atomicAdd, atomicAdd_system, and HIP's unsafeAtomicAdd and safeAtomicAdd. SYCL has the first two
// as scopes of its atomic_ref.
enum class Flavour : std::uint8_t { plain, system, unsafe, safe };

}  // namespace atomicheck::detail

#ifndef KOKKOS_ENABLE_SYCL
namespace atomicheck::detail::native {

// As ApiCall has it.
inline std::string spelling(Flavour flavour, Op op) {
  if (flavour == Flavour::unsafe) return "unsafeAtomicAdd(&cell, $1)";
  if (flavour == Flavour::safe) return "safeAtomicAdd(&cell, $1)";
  std::string function = "atomic";
  // clang-format off
  for (const auto& [named, word] : std::initializer_list<std::pair<Op, const char*>>{
           {Op::add, "Add"}, {Op::sub, "Sub"}, {Op::min, "Min"}, {Op::max, "Max"},
           {Op::bit_and, "And"}, {Op::bit_or, "Or"}, {Op::bit_xor, "Xor"}, {Op::inc_mod, "Inc"},
           {Op::dec_mod, "Dec"}, {Op::exchange, "Exch"}, {Op::compare_exchange, "CAS"}}) {
    // clang-format on
    if (named == op) function += word;
  }
  if (flavour == Flavour::system) function += "_system";
  return function + (op == Op::compare_exchange ? "(&cell, $2, $1)" : "(&cell, $1)");
}

}  // namespace atomicheck::detail::native
#endif

#if defined(ATOMICHECK_VENDOR)
#include "atomicheck/backend/gpu_intrinsics.hpp"
#elif defined(KOKKOS_ENABLE_SYCL)
#include "atomicheck/backend/sycl_intrinsics.hpp"
#else
namespace atomicheck::detail::native {

inline constexpr bool has_unsafe_add = false;

template <Flavour flavour, class T>
constexpr bool exists(Op /*op*/) {
  return false;
}

template <Flavour flavour, class T>
constexpr bool has(Op /*op*/) {
  return false;
}

// Only named: OpenACC and OpenMPTarget parse device code in a host's functions too.
template <Flavour flavour, class T>
T apply(Op op, T* address, const T& operand, const T& expected);

}  // namespace atomicheck::detail::native
#endif
