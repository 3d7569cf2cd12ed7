// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "atomicheck/engine/effort.hpp"
#include "atomicheck/model/random.hpp"
#include "atomicheck/results/check_spec.hpp"
#include "atomicheck/results/result.hpp"

namespace atomicheck::detail {

// In a result's evidence: for how long its threads did not run together.
inline constexpr const char* apart_key = "milliseconds_apart";

// One check as plain data, so that it can be listed and filtered before Kokkos is initialised.
struct Check {
  CheckSpec spec;
  std::function<Result(const Effort&, Random&)> run = {};
  // Whether it needs the space's own threads to meet, and so can be inconclusive.
  bool concurrent = false;
  std::string skip_reason = {};
  std::string column = {};   // of the summary table; empty for none
  double timeout_share = 1;  // less for a short check that a known defect makes hang
  bool may_crash = false;    // on a sound Kokkos too, so it runs only under a supervisor

  // Each check has a stream of its own, so it draws the same values alone as in a full run.
  Result perform(const Effort& effort, std::uint64_t seed) const {
    Random random(seed, spec.id());
    if (!skip_reason.empty()) return Result(Outcome::skipped, skip_reason);
    const Seconds before = time_apart();
    Result result = run(effort, random);
    if (const Seconds apart = time_apart() - before; apart > Seconds(0.001))
      result.evidence[apart_key] = static_cast<std::uint64_t>(apart.count() * 1000);
    return result;
  }
};

using Catalog = std::vector<Check>;

}  // namespace atomicheck::detail
