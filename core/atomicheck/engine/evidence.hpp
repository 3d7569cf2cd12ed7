// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// A concurrent check may pass only if it was able to fail. This is the one loop that sees to it.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "atomicheck/engine/effort.hpp"
#include "atomicheck/results/result.hpp"

namespace atomicheck::detail {

class Space;

struct Round {
  int index = 0;
  Seconds elapsed{};
  bool seeks_evidence = false;  // the check's time is spent, and only evidence is still lacking
};

struct RoundOutcome {
  std::optional<Result> failure = std::nullopt;
  std::uint64_t evidence = 0;  // how often threads were seen to meet in this round
};

struct Rounds {
  RoundOutcome total;
  int count = 0;
  std::uint64_t needed = 0;
  bool was_cut_short = false;  // its threads ran together for too little of its time

  bool has_evidence() const { return total.evidence >= needed; }
  // The failure, a pass, or an inconclusive outcome whose message begins with `shortfall`.
  Result result(const std::string& shortfall) const;
};

// Runs rounds until one fails, or until there have been `least_rounds`, effort.race_time is spent
// and effort.evidence is reached. effort.hpp says how long it waits for the evidence.
Rounds run_until_evidence(Space& space, const Effort& effort,
                          const std::function<RoundOutcome(const Round&)>& run_round,
                          int least_rounds = 1);

// A host's idle threads soon sleep, and take longer to wake than a short kernel lasts.
void wake_threads(Space& space);

// Repeats a kernel that carries no instruments; `run_kernel` returns its failure, if any. The
// evidence is a non-atomic count over as many `iterations`, launched right after it.
Result repeat_kernel(Space& space, int iterations, const Effort& effort,
                     const std::function<std::optional<Result>()>& run_kernel);

}  // namespace atomicheck::detail
