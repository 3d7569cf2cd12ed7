// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The operators of an atomic View's element, with an operand of another type.

#include "atomicheck/checks/call_sites/kernel/calls.hpp"

namespace atomicheck::detail::call_sites {

// In Kokkos 4 the element has members such as operator<(int), so `view() < 0.5` is ambiguous with
// the built-in operator. Clang refuses it. g++ and nvcc choose the member, g++ with a warning that
// no flag turns off, so the sites name the member where there is one.
#ifdef __clang__
inline constexpr const char* why_member_is_not_chosen =
    "the expression does not compile with Clang";
#else
inline constexpr const char* why_member_is_not_chosen = "";
#endif

template <Op op, bool assigns>
struct Operator;

#define ATOMICHECK_OPERATOR(OP, ASSIGNS, SYMBOL)                                             \
  template <>                                                                                \
  struct Operator<Op::OP, ASSIGNS> {                                                         \
    static constexpr const char* symbol = #SYMBOL;                                           \
    template <class Element, class Operand>                                                  \
    static constexpr bool is_member = requires(Element element, Operand operand) {           \
      element.operator SYMBOL(operand);                                                      \
    };                                                                                       \
    template <class Element, class Operand>                                                  \
    KOKKOS_FORCEINLINE_FUNCTION static auto apply(const Element& element, Operand operand) { \
      if constexpr (!(ASSIGNS) && is_member<Element, Operand>) {                             \
        return element.operator SYMBOL(operand);                                             \
      } else {                                                                               \
        return element SYMBOL operand;                                                       \
      }                                                                                      \
    }                                                                                        \
  };

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-compare"
ATOMICHECK_OPERATOR(add, true, +=)
ATOMICHECK_OPERATOR(sub, true, -=)
ATOMICHECK_OPERATOR(mul, true, *=)
ATOMICHECK_OPERATOR(div, true, /=)
ATOMICHECK_OPERATOR(mod, true, %=)
ATOMICHECK_OPERATOR(bit_and, true, &=)
ATOMICHECK_OPERATOR(add, false, +)
ATOMICHECK_OPERATOR(sub, false, -)
ATOMICHECK_OPERATOR(mul, false, *)
ATOMICHECK_OPERATOR(div, false, /)
ATOMICHECK_OPERATOR(equal, false, ==)
ATOMICHECK_OPERATOR(not_equal, false, !=)
ATOMICHECK_OPERATOR(less, false, <)
ATOMICHECK_OPERATOR(less_equal, false, <=)
ATOMICHECK_OPERATOR(greater, false, >)
ATOMICHECK_OPERATOR(greater_equal, false, >=)
#pragma GCC diagnostic pop

#undef ATOMICHECK_OPERATOR

template <Op op, class T, class Operand, class Assigns>
struct ViewOperatorSite {
  using Common = std::common_type_t<T, Operand>;
  using Applied = Operator<op, Assigns::value>;

  KOKKOS_FORCEINLINE_FUNCTION static void run(const Arguments& arguments, int thread) {
    auto& slot = static_cast<Slot<T, Operand, Common>*>(arguments.data)[thread];
    const AtomicElementView<T> view(&slot.cell);
    // Through memory, or x87 widens a float that it has not rounded.
    const volatile auto result = Applied::apply(view(), slot.operand);
    slot.returned = result;
  }

  static void add(const Registration& to) {
    using Element = typename AtomicElementView<T>::reference_type;
    constexpr bool is_ambiguous = !Assigns::value && Applied::template is_member<Element, Operand>;
    add_view_operator(to, op, Applied::symbol, Assigns::value, model_of<T>(), model_of<Operand>(),
                      model_of<Common>(), is_ambiguous ? why_member_is_not_chosen : "");
  }
};

template <class T, class Operand>
using ViewOperatorSites =
    Join<typename Each<ViewOperatorSite, T, Operand, std::true_type>::template Of<Op::add, Op::sub,
                                                                                  Op::mul, Op::div>,
         std::conditional_t<is_integer<Operand>,
                            typename Each<ViewOperatorSite, T, Operand,
                                          std::true_type>::template Of<Op::mod, Op::bit_and>,
                            List<>>,
         typename Each<ViewOperatorSite, T, Operand, std::false_type>::template Of<
             Op::add, Op::sub, Op::mul, Op::div, Op::equal, Op::not_equal, Op::less, Op::less_equal,
             Op::greater, Op::greater_equal>>;

}  // namespace atomicheck::detail::call_sites
