#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "../model/random.hpp"
#include "../result/report.hpp"

namespace atomicheck::detail {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

// How hard a tier tries. Races get time, not a count: atomics differ in speed by a factor of 10^5.
struct Effort {
  int random_cases = 0;
  Seconds race_time{};
  Seconds patience{};  // how long a race goes on while it lacks evidence
  int evidence = 0;    // how often the racy twin must be caught
  bool every_trial = true;
  Seconds litmus_time{};
  bool tripwires = false;  // their signals would disturb an application or a debugger
};

inline constexpr Effort smoke_effort{32, Seconds(0), Seconds(0.02), 3, false, Seconds(0.004)};
inline constexpr Effort release_effort{2000, Seconds(0.012), Seconds(0.5), 50, true, Seconds(0.12)};
inline constexpr Effort soak_effort{20000, Seconds(0.12), Seconds(2), 500, true, Seconds(1.2)};

// One check as plain data, so that it can be listed and filtered before Kokkos is initialised.
struct Check {
  std::string space;
  std::string family;
  std::string subject;
  std::string operation;
  std::string type;
  std::string variant;  // further parts of the id, if any
  std::string column;   // of the summary table; empty for none
  // Whether it needs the space's own threads to meet, and so can be inconclusive.
  bool concurrent = false;
  double timeout_share = 1;  // less for a short check that a known defect makes hang
  std::string skip_reason;
  std::function<Result(const Effort&, Random&)> run;

  std::string id() const {
    const std::string id = space + '/' + family + '/' + subject + '/' + operation + '/' + type;
    return variant.empty() ? id : id + '/' + variant;
  }

  // Each check has a stream of its own, so it draws the same values alone as in a full run.
  Result perform(const Effort& effort, std::uint64_t seed) const {
    Random random(seed, id());
    return skip_reason.empty() ? run(effort, random) : Result(Outcome::skipped, skip_reason);
  }

  Entry entry(Result result) const {
    return {id(), space, type, column, concurrent, std::move(result)};
  }
};

using Catalog = std::vector<Check>;

}  // namespace atomicheck::detail
