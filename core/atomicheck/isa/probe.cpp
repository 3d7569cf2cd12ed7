// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/isa/probe.hpp"

#include <cstdio>

namespace atomicheck::detail::codegen {

bool Probe::acquires() const {
  return call.op != Op::store && ordering.order != Order::relaxed &&
         ordering.order != Order::release;
}

bool Probe::releases() const {
  return call.op != Op::load && ordering.order != Order::relaxed &&
         ordering.order != Order::acquire;
}

CheckSpec spec_of(const Probe& probe, const std::string& space) {
  CheckSpec spec{space,
                 "codegen",
                 subject_names.at(probe.subject),
                 name_of(probe.call),
                 probe.type.name,
                 "",
                 Topic::of(probe.call)};
  if (probe.subject == desul_ordered || probe.subject == kokkos_fenced)
    spec = spec.with_variant(name_of(probe.ordering.order))
               .with_variant(name_of(probe.ordering.scope));
  if (probe.subject == kokkos_uniform) spec = spec.with_variant("uniform");
  if (probe.in_scratch()) spec = spec.with_variant("scratch0");
  // The other calls have a name for this form.
  const bool swaps = probe.call.op == Op::exchange || probe.call.op == Op::compare_exchange;
  return swaps && probe.call.form == Form::discard ? spec.with_variant("unused") : spec;
}

// A number among the template arguments is mangled as Li5E, and a letter as Lc105E.
std::optional<Probe> probe_named(const std::string& symbol) {
  const std::size_t start = symbol.find("atomicheck_probeI");
  int subject = 0;
  int op = 0;
  int form = 0;
  int ordering = 0;
  int number = 0;
  ProbeType type{};
  if (start == std::string::npos ||
      std::sscanf(&symbol[start], "atomicheck_probeILi%dELi%dELi%dELi%dELi%dELi%dE", &subject, &op,
                  &form, &ordering, &type.bits, &number) != 6) {
    return std::nullopt;
  }
  type.number = static_cast<Number>(number);
  for (std::size_t at = start; (at = symbol.find("Lc", at + 1)) != std::string::npos;) {
    type.name += static_cast<char>(std::stoi(symbol.substr(at + 2)));
  }
  return Probe{static_cast<ProbeSubject>(subject),
               {static_cast<Op>(op), static_cast<Form>(form)},
               type,
               Ordering::of(ordering)};
}

}  // namespace atomicheck::detail::codegen
