// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// One tiny kernel per call. This file is only ever compiled to a device's assembly.

#include <Kokkos_Core.hpp>
#include <utility>

#include "atomicheck/checks/call_sites/kernel/scratch.hpp"
#include "atomicheck/isa/probe.hpp"
#include "atomicheck/model/type_list.hpp"
#include "atomicheck/subject/desul_ordered.hpp"
#include "atomicheck/subject/kokkos_functions.hpp"
#include "unit_test/codegen/planted_probes.hpp"

namespace atomicheck::detail::codegen {

// The template arguments are a Probe, which the reader finds in the mangled name.
//
// The data around the call gives a release something to publish, and an acquire something to guard.
// Its width tells its accesses from those of the cell.
template <int subject, int op, int form, int order_and_scope, int bits, int number, class T,
          char... type_name>
__global__ void atomicheck_probe(T* cell, const T operand, const T expected, T* returned,
                                 short* data) {
  // No constexpr Call, which nvcc would load from memory in relocatable device code.
  constexpr auto operation = static_cast<Op>(op);
  constexpr auto shape = static_cast<Form>(form);
  constexpr Ordering ordering = Ordering::of(order_and_scope);
  // Each lane has its own cell, or the compiler would merge the calls of a warp.
  T* own = subject == kokkos_uniform ? cell : cell + threadIdx.x;
  if constexpr (subject == kokkos_in_scratch || subject == native_in_scratch) {
    extern __shared__ double scratch[];
    own = reinterpret_cast<T*>(scratch) + threadIdx.x;
  }
  T result = operand;
  if (ordering.order != Order::relaxed) data[threadIdx.x] = 1;
  if constexpr (subject == kokkos || subject == kokkos_uniform || subject == kokkos_in_scratch) {
    result = KokkosFunctions::apply({operation, shape}, own, operand, expected);
  } else if constexpr (subject == native_in_scratch) {
    result = native::apply<Flavour::plain>(operation, own, operand, expected);
  } else if constexpr (subject == desul_ordered) {
    result =
        DesulAt<ordering.order, ordering.scope>::apply({operation, shape}, own, operand, expected);
  } else {
    result = planted_call<subject>(own, operand);
  }
  if (ordering.order != Order::relaxed) data[threadIdx.x + 1] = data[threadIdx.x + 2];
  if (shape != Form::discard) returned[threadIdx.x] = result;
}

using Keeper = void (*)(const void*);

template <class Site, class... Sites>
constexpr bool is_listed(call_sites::List<Sites...> /*sites*/) {
  return (std::is_same_v<Site, Sites> || ...);
}

// Handing a kernel's address on makes the compiler emit it.
template <class Row, class Letters = std::make_index_sequence<std::string_view(Row().name).size()>>
struct Probes;

template <class Row, std::size_t... letters>
struct Probes<Row, std::index_sequence<letters...>> {
  using T = typename Row::Type;
  using Scalar = typename Components<T>::Scalar;
  static constexpr Number number = is_real<Scalar>     ? Number::real
                                   : is_signed<Scalar> ? Number::signed_integer
                                                       : Number::unsigned_integer;
  static constexpr int relaxed = Ordering{}.number();
  static constexpr const char* name = Row().name;

  Keeper keep;

  template <int subject, Op op, Form form = Form::fetch_op, int ordering = relaxed>
  void emit() const {
    keep(reinterpret_cast<const void*>(
        atomicheck_probe<subject, int(op), int(form), ordering, sizeof(T) * 8, int(number), T,
                         name[letters]...>));
  }

  template <int subject, int ordering>
  void emit_accesses() const {
    constexpr Order order = Ordering::of(ordering).order;
    if constexpr (device_has<T>(Op::load, order))
      emit<subject, Op::load, Form::fetch_op, ordering>();
    if constexpr (device_has<T>(Op::store, order))
      emit<subject, Op::store, Form::discard, ordering>();
    emit<subject, Op::exchange, Form::fetch_op, ordering>();
    emit<subject, Op::compare_exchange, Form::fetch_op, ordering>();
  }

  template <Op op>
  void emit_forms() const {
    if constexpr (is_kokkos_update(op) && has_op<op, T>) {
      if constexpr (KokkosFunctions::has({op, Form::discard})) emit<kokkos, op, Form::discard>();
      emit<kokkos, op, Form::fetch_op>();
      emit<kokkos, op, Form::op_fetch>();
    }
  }

  // One for each call site that can use an instruction for shared memory.
  template <Op op>
  void emit_in_scratch() const {
    constexpr call_sites::ScratchSites sites;
    if constexpr (native::is_hip && is_listed<call_sites::InScratch<op, T>>(sites))
      emit<kokkos_in_scratch, op, op == Op::store ? Form::discard : Form::fetch_op>();
    if constexpr (is_listed<call_sites::NativeInScratch<op, T>>(sites))
      emit<native_in_scratch, op>();
  }

  // NVIDIA's compilers merge calls only after PTX.
  void emit_uniform() const {
    if constexpr (native::is_hip && std::is_floating_point_v<T>) {
      emit<kokkos_uniform, Op::add, Form::discard>();
      emit<kokkos_uniform, Op::add>();
      emit<kokkos_uniform, Op::sub, Form::discard>();
      emit<kokkos_uniform, Op::sub>();
    }
  }

  template <int ordering>
  void emit_ordered() const {
    constexpr Scope scope = Ordering::of(ordering).scope;
    if constexpr (Row::has(use::ordered) && scope != Scope::caller && device_has<T>(scope)) {
      emit_accesses<desul_ordered, ordering>();
      emit<desul_ordered, Op::add, Form::fetch_op, ordering>();
      if constexpr (has_op<Op::max, T>) emit<desul_ordered, Op::max, Form::fetch_op, ordering>();
    }
  }

  void emit_planted() const {
    if constexpr (std::is_same_v<T, int>) {
      constexpr int acquire = Ordering{Order::acquire}.number();
      emit<not_atomic, Op::mul>();
      emit<max_is_min, Op::max>();
      emit<scope_narrowed, Op::add, Form::fetch_op, acquire>();
      emit<order_dropped, Op::add, Form::fetch_op, acquire>();
      emit<fence_on_wrong_side, Op::exchange, Form::fetch_op, Ordering{Order::release}.number()>();
      emit<silent_slow_path, Op::add>();
    } else if constexpr (std::is_same_v<T, long>) {
      emit<min_is_unsigned, Op::min, Form::discard>();
      emit<add_is_narrow, Op::add, Form::discard>();
    } else if constexpr (std::is_same_v<T, float>) {
      emit<add_is_integer, Op::add>();
    } else if constexpr (std::is_same_v<T, Kokkos::complex<double>>) {
      emit<lock_without_fences, Op::add>();
    }
  }

  template <int... ops, int... orderings>
  void emit_all(std::integer_sequence<int, ops...> /*ops*/,
                std::integer_sequence<int, orderings...> /*orderings*/) const {
    (emit_forms<static_cast<Op>(ops)>(), ...);
    emit_accesses<kokkos, relaxed>();
    (emit_ordered<orderings>(), ...);
    (emit_in_scratch<static_cast<Op>(ops)>(), ...);
    emit_uniform();
    emit_planted();
  }
};

void emit_call_sites(Catalog& catalog) {
  call_sites::add_scratch_sites<DefaultExecution>(catalog, call_sites::ScratchSites());
}

void emit_probes(Keeper keep) {
  for_each_type<use::assembly>([&]<class Row>(Row /*row*/) {
    if constexpr (!Row().is_only_float()) {
      Probes<Row>{keep}.emit_all(std::make_integer_sequence<int, op_count>(),
                                 std::make_integer_sequence<int, ordering_count>());
    }
  });
}

}  // namespace atomicheck::detail::codegen
