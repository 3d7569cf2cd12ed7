// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/runner/broken_rivals.hpp"

#include "atomicheck/engine/plan/plan.hpp"
#include "atomicheck/results/operations_used.hpp"

namespace atomicheck::detail {
namespace {

std::uint64_t bit_of_call(const CheckId& id) {
  const std::string name = operation_of(id);
  for (int op = 0; op < op_count; ++op) {
    if (name_of(static_cast<Op>(op)) == name) return bit_of(static_cast<Op>(op));
  }
  return 0;
}

}  // namespace

bool may_be_a_rivals_fault(const Entry& entry) {
  return entry.result.outcome == Outcome::fail && entry.result.symptom == race_between_operations;
}

bool speaks_for_rival(const CheckId& check, const CheckId& race) {
  if (check.type != race.type || check.space != race.space || is_composite(check)) return false;
  if (check.family == race.family && check.subject == race.subject &&
      check.variant == race.variant) {
    return !is_view_expression(check);
  }
  // Every subject races against an exchange, and most have no check of their own for it.
  return is_basic(check) && (check.variant.empty() || check.variant == race.variant) &&
         (check.subject == race.subject ||
          (check.subject == "kokkos" && check.operation == "exchange"));
}

void BrokenRivals::note(const Entry& entry) {
  if (entry.result.outcome != Outcome::fail) return;
  const bool is_alone = !may_be_a_rivals_fault(entry);
  if (is_alone || rivals_of(entry.result) == Names{"exchange"}) {
    failures_[entry.id.type].push_back({entry.id, is_alone});
  }
}

std::uint64_t BrokenRivals::of(const CheckId& race) const {
  const auto found = failures_.find(race.type);
  if (found == failures_.end()) return 0;
  std::uint64_t alone = 0;
  std::uint64_t against_exchange = 0;
  for (const Failure& failure : found->second) {
    if (failure.id == race || !speaks_for_rival(failure.id, race)) continue;
    (failure.is_alone ? alone : against_exchange) |= bit_of_call(failure.id);
  }
  return (alone & bit_of(Op::exchange)) != 0 ? alone : alone | against_exchange;
}

bool BrokenRivals::could_explain(const Entry& race) const {
  const std::uint64_t broken = of(race.id);
  if (broken == 0 || names_in(broken) == fact(race.result, "without")) return false;
  // A failure on whose account other races leave this call out must stand.
  return rivals_of(race.result) != Names{"exchange"} || (broken & bit_of(Op::exchange)) != 0;
}

std::string BrokenRivals::names_in(std::uint64_t operations) {
  std::string text;
  for (int index = 0; index < op_count; ++index) {
    const auto op = static_cast<Op>(index);
    if ((operations & bit_of(op)) != 0) text.append(text.empty() ? "" : ",").append(name_of(op));
  }
  return text;
}

}  // namespace atomicheck::detail
