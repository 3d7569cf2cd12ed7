// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/engine/evidence.hpp"

#include "atomicheck/engine/space/space.hpp"

namespace atomicheck::detail {

Result Rounds::result(const std::string& shortfall) const {
  if (total.failure) return *total.failure;
  if (has_evidence()) return Result(Outcome::pass);
  return Result(Outcome::inconclusive, shortfall + ' ' + std::to_string(total.evidence) +
                                           " times, and a pass needs " + std::to_string(needed));
}

Rounds run_until_evidence(Space& space, const Effort& effort,
                          const std::function<RoundOutcome(const Round&)>& run_round,
                          int least_rounds) {
  Rounds rounds{{}, 0, static_cast<std::uint64_t>(effort.evidence)};
  const double share = effort.is_retry ? 1 : space.evidence_wait_share();
  const Seconds evidence_timeout =
      effort.is_retry && space.usable_threads() > 1
          ? std::max(effort.evidence_timeout, release_effort.evidence_timeout)
          : effort.evidence_timeout;
  space.use_only_two_threads(effort.is_retry);
  const RunTogether together(space.thread_ids(), std::max(share * most_slowdown, 1.0));
  const auto start = effort.now();
  const double most_empty_rounds = space.is_gpu() ? share * gpu_rounds_without_evidence : 0;
  int empty_rounds = 0;
  std::optional<Seconds> give_up;
  for (; !rounds.total.failure; ++rounds.count) {
    const Seconds elapsed = effort.now() - start;
    if (!give_up && rounds.count >= least_rounds && elapsed >= effort.race_time) {
      give_up = elapsed + share * evidence_timeout;
    }
    if (give_up && rounds.has_evidence()) break;
    if (give_up && elapsed >= *give_up && empty_rounds >= most_empty_rounds) break;
    RoundOutcome outcome = run_round({rounds.count, elapsed, give_up.has_value()});
    effort.report_progress();
    empty_rounds = outcome.evidence == 0 ? empty_rounds + 1 : 0;
    rounds.total = {std::move(outcome.failure), rounds.total.evidence + outcome.evidence};
  }
  rounds.was_cut_short = together.was_cut_short();
  space.use_only_two_threads(false);
  space.record_conclusive(rounds.total.failure || rounds.has_evidence());
  return rounds;
}

void wake_threads(Space& space) {
  if (space.agents() == Space::Agents::host_threads)
    space.count_without_atomics(space.concurrency());
}

Result repeat_kernel(Space& space, int iterations, const Effort& effort,
                     const std::function<std::optional<Result>()>& run_kernel) {
  // The lanes of one core count as one even if no other core runs, which is no evidence.
  const int lanes = space.is_cpu_device() ? space.warp_size() : 1;
  Effort own = scaled(effort, space.is_gpu() ? Workload::device_kernel : Workload::host_kernel);
  if (space.usable_threads() < 2) own.race_time = own.evidence_timeout = {};
  if (space.agents() == Space::Agents::one_thread) own.evidence = 0;
  const Rounds rounds = run_until_evidence(space, own, [&](const Round& /*round*/) {
    std::optional<Result> failure = run_kernel();
    wake_threads(space);
    const bool met = !failure && space.count_without_atomics(iterations * lanes) < iterations;
    return RoundOutcome{std::move(failure), met ? 1U : 0U};
  });
  Result result = rounds.result("the threads hardly met: a non-atomic count lost updates");
  result.evidence = {{"launches", rounds.count}, {control_caught_key, rounds.total.evidence}};
  return result;
}

}  // namespace atomicheck::detail
