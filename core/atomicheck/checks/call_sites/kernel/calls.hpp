// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Kokkos's functions, chosen at compile time, so that nothing stands between a site and its call.

#include "atomicheck/checks/call_sites/kernel/launch.hpp"
#include "atomicheck/subject/kokkos_functions.hpp"

namespace atomicheck::detail::call_sites {

template <Op op, Op... ops>
inline constexpr bool is_one_of = ((op == ops) || ...);

template <Op op>
constexpr unsigned find_forms() {
  if (op == Op::store) return use_set<Use::none>;
  if (is_one_of<op, Op::load, Op::exchange, Op::compare_exchange>) return use_set<Use::old_value>;
  return KokkosFunctions::has({op, Form::discard}) ? three_forms
                                                   : use_set<Use::old_value, Use::new_value>;
}

// The uses that are just one of the operation's functions.
template <Op op>
inline constexpr unsigned forms_of = find_forms<op>();

// Unqualified, since an older Kokkos lacks some of the names.
#define ATOMICHECK_UPDATE(OP, NAME, ...)          \
  if constexpr (op == Op::OP) {                   \
    if constexpr (use == Use::none) {             \
      return atomic_##NAME(__VA_ARGS__);          \
    } else if constexpr (use == Use::old_value) { \
      return atomic_fetch_##NAME(__VA_ARGS__);    \
    } else {                                      \
      return atomic_##NAME##_fetch(__VA_ARGS__);  \
    }                                             \
  } else

// `Cell` may be volatile. Kokkos's function does any conversion of the operand.
template <Op op, Use use, class Cell, class Operand>
KOKKOS_FORCEINLINE_FUNCTION auto call(Cell* cell, [[maybe_unused]] Operand operand,
                                      [[maybe_unused]] std::remove_volatile_t<Cell> expected = {}) {
  using namespace Kokkos;
  // clang-format off
  ATOMICHECK_UPDATE(add, add, cell, operand)
  ATOMICHECK_UPDATE(sub, sub, cell, operand)
  ATOMICHECK_UPDATE(mul, mul, cell, operand)
  ATOMICHECK_UPDATE(div, div, cell, operand)
  ATOMICHECK_UPDATE(mod, mod, cell, operand)
  ATOMICHECK_UPDATE(min, min, cell, operand)
  ATOMICHECK_UPDATE(max, max, cell, operand)
  ATOMICHECK_UPDATE(bit_and, and, cell, operand)
  ATOMICHECK_UPDATE(bit_or, or, cell, operand)
  ATOMICHECK_UPDATE(bit_xor, xor, cell, operand)
  ATOMICHECK_UPDATE(nand, nand, cell, operand)
  ATOMICHECK_UPDATE(lshift, lshift, cell, operand)
  ATOMICHECK_UPDATE(rshift, rshift, cell, operand)
  ATOMICHECK_UPDATE(inc, inc, cell)
  ATOMICHECK_UPDATE(dec, dec, cell)
  if constexpr (op == Op::load) {
    return Kokkos::atomic_load(cell);
  } else if constexpr (op == Op::store) {
    return Kokkos::atomic_store(cell, operand);
  } else if constexpr (op == Op::exchange) {
    return Kokkos::atomic_exchange(cell, operand);
  } else {
    static_assert(op == Op::compare_exchange);
    return Kokkos::atomic_compare_exchange(cell, expected, operand);
  }
  // clang-format on
}

#undef ATOMICHECK_UPDATE

template <class T>
using AtomicElementView = Kokkos::View<T, Kokkos::LayoutRight, Kokkos::AnonymousSpace,
                                       Kokkos::MemoryTraits<Kokkos::Unmanaged | Kokkos::Atomic>>;

// A list of OneSite<op, Types...> for each of the operations that the first type has.
template <template <Op, class...> class OneSite, class T, class... Others>
struct Each {
  template <Op... ops>
  using Of = Join<std::conditional_t<has_op<ops, T>, List<OneSite<ops, T, Others...>>, List<>>...>;
};

}  // namespace atomicheck::detail::call_sites
