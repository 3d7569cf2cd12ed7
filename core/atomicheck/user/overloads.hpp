// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Finds a type's own atomic_add and its kin, in its namespace or in Kokkos's. A call such as
// Kokkos::atomic_add in a template sees only what was declared before the template. Lookup by
// arguments also sees what follows, so these calls are unqualified and their operand names Kokkos.

#include <Kokkos_Core.hpp>
#include <concepts>
#include <type_traits>
#include <vector>

#include "atomicheck/subject/kokkos_functions.hpp"

namespace atomicheck::detail::overloads {

template <class T, class InKokkos = Kokkos::HostSpace>
struct Converted {
  T value;
  KOKKOS_FUNCTION operator T() const { return value; }
};

// Derived from T, so that an overload which is a template can deduce its arguments.
template <class T, class InKokkos = Kokkos::HostSpace>
struct Derived : T {};

template <class T>
using Operand = std::conditional_t<std::is_final_v<T>, Converted<T>, Derived<T>>;

struct NotAnOverload {};

template <Op op, Form form>
struct Overload {};

// The first declaration matches just as well as Kokkos's generic function. So the call is ambiguous
// unless the type has a better one.
#define ATOMICHECK_OVERLOAD(OP, FORM, NAME, ...)                                 \
  template <class T>                                                             \
  KOKKOS_FUNCTION NotAnOverload NAME(T*, std::type_identity_t<T>);               \
  template <>                                                                    \
  struct Overload<Op::OP, Form::FORM> {                                          \
    template <class T>                                                           \
    KOKKOS_FUNCTION static auto call(T* cell, [[maybe_unused]] const T& operand, \
                                     [[maybe_unused]] const T& expected)         \
        -> decltype(NAME(__VA_ARGS__)) {                                         \
      return NAME(__VA_ARGS__);                                                  \
    }                                                                            \
  };
#define ATOMICHECK_OVERLOADS(OP, NAME)                                              \
  ATOMICHECK_OVERLOAD(OP, discard, atomic_##NAME, cell, Operand<T>{operand})        \
  ATOMICHECK_OVERLOAD(OP, fetch_op, atomic_fetch_##NAME, cell, Operand<T>{operand}) \
  ATOMICHECK_OVERLOAD(OP, op_fetch, atomic_##NAME##_fetch, cell, Operand<T>{operand})

template <class T>
KOKKOS_FUNCTION NotAnOverload atomic_compare_exchange(T*, std::type_identity_t<T>,
                                                      std::type_identity_t<T>);

ATOMICHECK_OVERLOADS(add, add)
ATOMICHECK_OVERLOADS(sub, sub)
ATOMICHECK_OVERLOADS(mul, mul)
ATOMICHECK_OVERLOADS(div, div)
ATOMICHECK_OVERLOADS(min, min)
ATOMICHECK_OVERLOADS(max, max)
ATOMICHECK_OVERLOADS(bit_and, and)
ATOMICHECK_OVERLOADS(bit_or, or)
ATOMICHECK_OVERLOADS(bit_xor, xor)
ATOMICHECK_OVERLOAD(load, fetch_op, atomic_load, Converted<T*>{cell})
ATOMICHECK_OVERLOAD(store, discard, atomic_store, cell, Operand<T>{operand})
ATOMICHECK_OVERLOAD(exchange, fetch_op, atomic_exchange, cell, Operand<T>{operand})
ATOMICHECK_OVERLOAD(compare_exchange, fetch_op, atomic_compare_exchange, cell, expected,
                    Operand<T>{operand})

#undef ATOMICHECK_OVERLOADS
#undef ATOMICHECK_OVERLOAD

template <class Result, Form form, class T>
concept ResultOf = !std::same_as<Result, NotAnOverload> &&
                   (form == Form::discard || std::convertible_to<Result, T>);

template <class T, Op op, Form form>
concept Overloaded = std::is_class_v<T> && requires(T* cell, const T& value) {
  { Overload<op, form>::call(cell, value, value) } -> ResultOf<form, T>;
};

inline constexpr int forms = 3;  // all but `peek`
using EveryCall = std::make_integer_sequence<int, op_count * forms>;

template <class T, int... index>
std::vector<Call> find(std::integer_sequence<int, index...> /*calls*/) {
  constexpr bool found[]{
      Overloaded<T, static_cast<Op>(index / forms), static_cast<Form>(index % forms)>...};
  std::vector<Call> calls;
  for (const int i : {index...}) {
    if (found[i]) calls.push_back({static_cast<Op>(i / forms), static_cast<Form>(i % forms)});
  }
  return calls;
}

// Returns whether the type has its own function for the call, which has then been made.
template <Op op, Form form, class T>
KOKKOS_FORCEINLINE_FUNCTION bool try_call([[maybe_unused]] Call call, [[maybe_unused]] T* cell,
                                          [[maybe_unused]] const T& operand,
                                          [[maybe_unused]] const T& expected,
                                          [[maybe_unused]] T& returned) {
  if constexpr (has_op<op, T> && Overloaded<T, op, form>) {
    if (call == Call{op, form}) {
      if constexpr (form == Form::discard) {
        static_cast<void>(Overload<op, form>::call(cell, operand, expected));
      } else {
        returned = Overload<op, form>::call(cell, operand, expected);
      }
      return true;
    }
  }
  return false;
}

// The type's own function where it has one, and otherwise Kokkos's.
struct OwnOrKokkos : KokkosFunctions {
  template <class T>
  KOKKOS_FUNCTION static T apply(Call call, T* cell, const T& operand, const T& expected) {
    return apply(call, cell, operand, expected, EveryCall());
  }

  template <class T, int... index>
  KOKKOS_FUNCTION static T apply(Call call, T* cell, const T& operand, const T& expected,
                                 std::integer_sequence<int, index...> /*calls*/) {
    T returned = operand;
    const bool is_own = (try_call<static_cast<Op>(index / forms), static_cast<Form>(index % forms)>(
                             call, cell, operand, expected, returned) ||
                         ...);
    return is_own ? returned : KokkosFunctions::apply(call, cell, operand, expected);
  }
};

}  // namespace atomicheck::detail::overloads
