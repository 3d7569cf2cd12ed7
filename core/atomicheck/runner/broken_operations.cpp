// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/runner/broken_operations.hpp"

#include "atomicheck/engine/plan/plan.hpp"

namespace atomicheck::detail {
namespace {

std::uint64_t bit_of_call(const CheckSpec& spec) {
  const Op op = op_named(spec.topic.operation);
  return op == Op::none ? 0 : bit_of(op);
}

}  // namespace

bool failed_in_mixed_race(const Entry& entry) {
  return entry.result.outcome == Outcome::fail && entry.result.symptom == race_between_operations;
}

bool checks_an_operation_of(const CheckSpec& check, const CheckSpec& race) {
  if (check.type != race.type || check.space != race.space || check.is_composite()) return false;
  if (check.family == race.family && check.subject == race.subject &&
      check.variant == race.variant) {
    return !check.is_expression();
  }
  // Every subject races against an exchange, and most have no check of their own for it.
  return check.is_basic() && (check.variant.empty() || check.variant == race.variant) &&
         (check.subject == race.subject || (check.subject == "kokkos" && check.call == "exchange"));
}

void BrokenOperations::note(const Entry& entry) {
  if (entry.result.outcome != Outcome::fail) return;
  const bool is_alone = !failed_in_mixed_race(entry);
  if (is_alone || rivals_of(entry.result) == Names{"exchange"}) {
    failures_[entry.spec.type].push_back({entry.spec, is_alone});
  }
}

std::uint64_t BrokenOperations::of(const CheckSpec& race) const {
  const auto found = failures_.find(race.type);
  if (found == failures_.end()) return 0;
  std::uint64_t alone = 0;
  std::uint64_t against_exchange = 0;
  for (const Failure& failure : found->second) {
    if (failure.spec == race || !checks_an_operation_of(failure.spec, race)) continue;
    (failure.is_alone ? alone : against_exchange) |= bit_of_call(failure.spec);
  }
  return (alone & bit_of(Op::exchange)) != 0 ? alone : alone | against_exchange;
}

bool BrokenOperations::could_explain(const Entry& race) const {
  const std::uint64_t broken = of(race.spec);
  if (broken == 0 || names_in(broken) == fact(race.result, "without")) return false;
  // A failure on whose account other races leave this call out must stand.
  return rivals_of(race.result) != Names{"exchange"} || (broken & bit_of(Op::exchange)) != 0;
}

std::string BrokenOperations::names_in(std::uint64_t operations) {
  std::string text;
  for (int index = 0; index < op_count; ++index) {
    const auto op = static_cast<Op>(index);
    if ((operations & bit_of(op)) != 0) text.append(text.empty() ? "" : ",").append(name_of(op));
  }
  return text;
}

}  // namespace atomicheck::detail
