// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// One tiny function for each of Kokkos's calls on each type. This file is only ever compiled to a
// host's assembly.

#include <utility>

#include "atomicheck/isa/probe.hpp"
#include "atomicheck/subject/kokkos_functions.hpp"
#include "atomicheck/suite/chosen_types.hpp"

namespace atomicheck::detail::codegen {

// The template arguments are a Probe, which the reader finds in the mangled name.
template <int subject, int op, int form, int ordering, int bits, int number, class T,
          char... type_name>
[[gnu::used, gnu::flatten]] void atomicheck_probe(T* cell, const T& operand, const T& expected,
                                                  T& returned) noexcept {
  constexpr Call call{static_cast<Op>(op), static_cast<Form>(form)};
  const T result = KokkosFunctions::apply(call, cell, operand, expected);
  if (call.form != Form::discard) returned = result;
}

namespace {

template <class Row, Op op, Form form, std::size_t... letters>
void emit(std::index_sequence<letters...> /*letters*/) {
  using T = typename Row::Type;
  using Scalar = typename Components<T>::Scalar;
  constexpr Call call{op, form};
  constexpr Number number = is_real<Scalar>     ? Number::real
                            : is_signed<Scalar> ? Number::signed_integer
                                                : Number::unsigned_integer;
  constexpr bool is_call = is_update(op)
                               ? is_kokkos_update(op) && KokkosFunctions::has(call)
                               : call == load_call || call == store_call || call == exchange_call ||
                                     call == compare_exchange_call;
  // One form is enough to say how the other types are updated.
  constexpr bool is_wanted = Row::has(use::assembly) || form == Form::fetch_op || op == Op::store;
  // g++ keeps a complex division out of line, where the rules do not follow it.
  constexpr bool is_inlined = op != Op::div || std::is_same_v<T, Scalar>;
  if constexpr (is_call && is_wanted && is_inlined && has_op<op, T>) {
    static_cast<void>(&atomicheck_probe<kokkos, int(op), int(form), Ordering{}.number(),
                                        sizeof(T) * 8, int(number), T, Row().name[letters]...>);
  }
}

template <class Row, int... ops>
void emit_all(std::integer_sequence<int, ops...> /*ops*/) {
  constexpr std::make_index_sequence<std::string_view(Row().name).size()> letters;
  (emit<Row, static_cast<Op>(ops), Form::discard>(letters), ...);
  (emit<Row, static_cast<Op>(ops), Form::fetch_op>(letters), ...);
  (emit<Row, static_cast<Op>(ops), Form::op_fetch>(letters), ...);
}

}  // namespace

void emit_host_probes() {
  for_each_type<use::kokkos>([]<class Row>(Row /*row*/) {
    if constexpr (!Row().is_only_float() && is_chosen(Row().name))
      emit_all<Row>(std::make_integer_sequence<int, op_count>());
  });
}

}  // namespace atomicheck::detail::codegen
