// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// One tiny function for each call that promises an order, by desul's argument or by Kokkos's
// fences. This file is only ever compiled to a host's assembly, and once for each order that
// dropped-orders.sh drops. So it leaves out Kokkos_Core.hpp, which takes longer than all the rest.

#include <Kokkos_Atomic.hpp>
#include <cstdint>
#include <tuple>
#include <type_traits>

#include "atomicheck/isa/probe.hpp"

namespace atomicheck::detail::codegen {

// It takes a lock, and yet stays in general registers, which is all that herd7 follows.
struct KeyAndValue {
  std::uint64_t key;
  std::uint64_t value;

  friend KeyAndValue operator+(KeyAndValue a, KeyAndValue b) {
    return {a.key + b.key, a.value + b.value};
  }
  friend bool operator==(KeyAndValue a, KeyAndValue b) { return a.key == b.key; }
  friend bool operator>(KeyAndValue a, KeyAndValue b) { return a.key > b.key; }
  friend bool operator<(KeyAndValue a, KeyAndValue b) { return a.key < b.key; }
};

template <Op op, Form form, Order order, class T>
T call_desul(T* cell, T operand, T expected) {
  const auto o = std::get<int(order)>(std::tuple(
      desul::MemoryOrderRelaxed(), desul::MemoryOrderAcquire(), desul::MemoryOrderRelease(),
      desul::MemoryOrderAcqRel(), desul::MemoryOrderSeqCst()));
  const desul::MemoryScopeDevice s;
  if constexpr (op == Op::load) {
    return desul::atomic_load(cell, o, s);
  } else if constexpr (op == Op::store) {
    desul::atomic_store(cell, operand, o, s);
    return operand;
  } else if constexpr (op == Op::exchange) {
    return desul::atomic_exchange(cell, operand, o, s);
  } else if constexpr (op == Op::compare_exchange) {
    return desul::atomic_compare_exchange(cell, expected, operand, o, s);
  } else if constexpr (op == Op::max) {
    return desul::atomic_fetch_max(cell, operand, o, s);
  } else if constexpr (form == Form::discard) {
    desul::atomic_add(cell, operand, o, s);
    return operand;
  } else if constexpr (form == Form::fetch_op) {
    return desul::atomic_fetch_add(cell, operand, o, s);
  } else {
    return desul::atomic_add_fetch(cell, operand, o, s);
  }
}

// Kokkos's calls are desul's relaxed ones.
template <Op op, Form form, Order order, class T>
T call_between_fences(T* cell, T operand, T expected) {
  order == Order::seq_cst ? Kokkos::memory_fence() : Kokkos::store_fence();
  const T result = call_desul<op, form, Order::relaxed>(cell, operand, expected);
  order == Order::seq_cst ? Kokkos::memory_fence() : Kokkos::load_fence();
  return result;
}

template <int form, class T>
using Returned = std::conditional_t<static_cast<Form>(form) == Form::discard, void, T>;

// The template arguments are a Probe, which the reader finds in the mangled name.
template <int subject, int op, int form, int ordering, int bits, int number, class T,
          char... type_name>
[[gnu::used, gnu::flatten]] Returned<form, T> atomicheck_probe(T* cell, T operand,
                                                               T expected) noexcept {
  constexpr Call call{static_cast<Op>(op), static_cast<Form>(form)};
  constexpr Order order = Ordering::of(ordering).order;
  if constexpr (subject == kokkos_fenced) {
    return Returned<form, T>(
        call_between_fences<call.op, call.form, order>(cell, operand, expected));
  } else {
    return Returned<form, T>(call_desul<call.op, call.form, order>(cell, operand, expected));
  }
}

namespace {

template <class T, Number number, char... name>
struct OrderedProbes {
  template <int subject, Order order, Op op, Form... forms>
  static void emit() {
    if constexpr (subject == kokkos_fenced || is_valid_for(op, order)) {
      (static_cast<void>(&atomicheck_probe<subject, int(op), int(forms), Ordering{order}.number(),
                                           sizeof(T) * 8, int(number), T, name...>),
       ...);
    }
  }

  // Compilers treat a call whose result is unused differently, and have lost its order
  // (llvm#68428).
  template <int subject, Order... orders>
  static void emit_calls() {
    (emit<subject, orders, Op::load, Form::fetch_op>(), ...);
    (emit<subject, orders, Op::store, Form::discard>(), ...);
    (emit<subject, orders, Op::exchange, Form::fetch_op, Form::discard>(), ...);
    (emit<subject, orders, Op::compare_exchange, Form::fetch_op, Form::discard>(), ...);
    (emit<subject, orders, Op::add, Form::fetch_op, Form::discard, Form::op_fetch>(), ...);
    (emit<subject, orders, Op::max, Form::fetch_op>(), ...);
  }

  static void emit_all() {
    emit_calls<desul_ordered, Order::relaxed, Order::acquire, Order::release, Order::acq_rel,
               Order::seq_cst>();
    if constexpr (number != Number::bits)
      emit_calls<kokkos_fenced, Order::acq_rel, Order::seq_cst>();
  }
};

}  // namespace

void emit_ordered_probes() {
  // nvcc would instantiate the calls for its device too, which lacks some of them.
#ifndef __CUDA_ARCH__
  OrderedProbes<int, Number::signed_integer, 'i', 'n', 't'>::emit_all();
  OrderedProbes<double, Number::real, 'd', 'o', 'u', 'b', 'l', 'e'>::emit_all();
  OrderedProbes<KeyAndValue, Number::bits, 'p', 'a', 'i', 'r'>::emit_all();
#endif
}

}  // namespace atomicheck::detail::codegen
