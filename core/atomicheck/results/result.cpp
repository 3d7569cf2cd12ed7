// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/results/result.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace atomicheck::detail {
namespace {

constexpr auto outcome_names = std::to_array<std::string_view>(
    {"skipped", "observed", "unexposed", "pass", "known-defect", "inconclusive", "fail"});

}  // namespace

std::string_view name_of(Outcome outcome) {
  return outcome_names.at(static_cast<std::size_t>(outcome));
}

Outcome outcome_named(std::string_view name) {
  const auto* found = std::find(outcome_names.begin(), outcome_names.end(), name);
  if (found == outcome_names.end()) {
    throw std::invalid_argument("unknown outcome '" + std::string(name) + "'");
  }
  return static_cast<Outcome>(found - outcome_names.begin());
}

const char* name_of(Mechanism mechanism) {
  constexpr std::array mechanisms{"", "native", "cas-loop", "lock"};
  return mechanisms.at(static_cast<std::size_t>(mechanism));
}

Mechanism mechanism_named(std::string_view name) {
  for (const Mechanism mechanism : {Mechanism::native, Mechanism::cas_loop, Mechanism::lock}) {
    if (name == name_of(mechanism)) return mechanism;
  }
  return Mechanism::none;
}

Result observation(Mechanism mechanism) {
  Result result(Outcome::observed, name_of(mechanism));
  result.mechanism = mechanism;
  return result;
}

std::string fact(const Result& result, const std::string& key) {
  const auto found = result.facts.find(key);
  return found == result.facts.end() ? "" : found->second;
}

Names rivals_of(const Result& result) { return split_at(',', fact(result, "rivals")); }

}  // namespace atomicheck::detail
