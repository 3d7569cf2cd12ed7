// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Sites that make one call on each cell: with constant operands, on volatile cells, and with an
// operand of another type. Calls follow each other in a straight line. In the arms of a switch, a
// compiler would merge them into one call with a variable operand.

#include <utility>

#include "atomicheck/checks/call_sites/kernel/calls.hpp"
#include "atomicheck/checks/call_sites/kernel/constants.hpp"

namespace atomicheck::detail::call_sites {

// One call for each of `uses`, each on its own slot.
template <Op op, unsigned uses, class Cell, class T, class Operand>
KOKKOS_FORCEINLINE_FUNCTION void call_for_each_use(Slot<T, Operand>* slots, Operand operand,
                                                   T expected) {
#define ATOMICHECK_USE(USE, ...)                                \
  if constexpr (contains(uses, Use::USE)) {                     \
    Slot<T, Operand>& slot = slots[static_cast<int>(Use::USE)]; \
    Cell* cell = &slot.cell;                                    \
    __VA_ARGS__;                                                \
  }
  // clang-format off
  ATOMICHECK_USE(none, call<op, Use::none>(cell, operand))
  ATOMICHECK_USE(ignored, call<op, Use::old_value>(cell, operand, expected))
  ATOMICHECK_USE(old_value, slot.returned = call<op, Use::old_value>(cell, operand, expected))
  ATOMICHECK_USE(new_value, slot.returned = call<op, Use::new_value>(cell, operand))
  ATOMICHECK_USE(zero_test, slot.returned = call<op, Use::new_value>(cell, operand) == 0)
  ATOMICHECK_USE(sign_test, slot.returned = call<op, Use::new_value>(cell, operand) < 0)
  ATOMICHECK_USE(bit_test, const T bits = op == Op::bit_and ? T(~operand) : operand;
                           slot.returned = (call<op, Use::old_value>(cell, operand) & bits) != 0)
  // clang-format on
#undef ATOMICHECK_USE
  static_cast<void>(expected);
}

// More than the forms only where hardware has instructions to choose from.
template <Op op, class T>
constexpr unsigned find_constant_uses() {
  constexpr bool adds = is_one_of<op, Op::add, Op::sub, Op::inc, Op::dec>;
  constexpr bool masks = is_one_of<op, Op::bit_and, Op::bit_or, Op::bit_xor>;
  unsigned uses = forms_of<op>;
  if (adds || masks || is_one_of<op, Op::min, Op::max, Op::exchange, Op::compare_exchange>) {
    uses |= use_set<Use::ignored>;
  }
  if (masks) uses |= use_set<Use::bit_test, Use::zero_test>;
  if (adds && is_integer<T>) uses |= use_set<Use::zero_test>;
  if (adds && is_integer<T> && is_signed<T>) uses |= use_set<Use::sign_test>;
  return uses;
}

// A compare-exchange expects 0, as one that takes a lock or claims a slot does.
template <Op op, class T>
struct ConstantOperands {
  static constexpr unsigned uses = find_constant_uses<op, T>();
  static constexpr int count = constants<op, T>.size();

  template <int... index>
  KOKKOS_FORCEINLINE_FUNCTION static void call_each(Slot<T>* slots,
                                                    std::integer_sequence<int, index...> /*all*/) {
    (call_for_each_use<op, uses, T>(slots + index * use_count, T{constant<op, T, index>}, T{}),
     ...);
  }

  KOKKOS_FORCEINLINE_FUNCTION static void run(const Arguments& arguments, int thread) {
    call_each(static_cast<Slot<T>*>(arguments.data) + thread * count * use_count,
              std::make_integer_sequence<int, count>());
  }

  static void add(const Registration& to) {
    const TypeModel* type = &model_of<T>();
    add_single_calls(to, {op, uses, type, type, "constant", constants<op, T>.data(), count});
  }
};

template <class T>
struct Overflow {
  KOKKOS_FORCEINLINE_FUNCTION static void run(const Arguments& arguments, int /*thread*/) {
    auto& slot = *static_cast<Slot<T>*>(arguments.data);
    slot.returned = Kokkos::atomic_add_fetch(&slot.cell, 1) < 0;
  }

  static void add(const Registration& to) { add_overflow(to, model_of<T>()); }
};

// `Cell` is volatile, or else `Operand` is another type.
template <Op op, class T, class Operand, class Cell>
struct VariableOperand {
  KOKKOS_FORCEINLINE_FUNCTION static void run(const Arguments& arguments, int thread) {
    auto* slots = static_cast<Slot<T, Operand>*>(arguments.data) + thread * use_count;
    call_for_each_use<op, forms_of<op>, Cell>(slots, slots->operand, slots->expected);
  }

  static void add(const Registration& to) {
    add_single_calls(to, {op, forms_of<op>, &model_of<T>(), &model_of<Operand>(),
                          std::is_volatile_v<Cell> ? "volatile" : nullptr});
  }
};

template <template <Op, class...> class OneSite, class... Types>
using EveryUpdate = typename Each<OneSite, Types...>::template Of<
    Op::add, Op::sub, Op::mul, Op::div, Op::mod, Op::min, Op::max, Op::bit_and, Op::bit_or,
    Op::bit_xor, Op::nand, Op::lshift, Op::rshift, Op::inc, Op::dec, Op::store, Op::exchange,
    Op::compare_exchange>;

template <class T>
using ConstantSites = EveryUpdate<ConstantOperands, T>;

template <class T>
using VolatileSites = Join<EveryUpdate<VariableOperand, T, T, volatile T>,
                           List<VariableOperand<Op::load, T, T, volatile T>>>;

template <class T, class Operand>
using OtherOperandSites =
    typename Each<VariableOperand, T, Operand, T>::template Of<Op::add, Op::sub, Op::div, Op::min,
                                                               Op::max, Op::bit_and, Op::exchange>;

}  // namespace atomicheck::detail::call_sites
