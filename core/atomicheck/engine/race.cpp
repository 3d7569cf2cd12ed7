// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/engine/race.hpp"

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "atomicheck/engine/evidence.hpp"
#include "atomicheck/engine/facts.hpp"
#include "atomicheck/engine/oracle/explain.hpp"
#include "atomicheck/engine/oracle/history.hpp"
#include "atomicheck/engine/uploaded_script.hpp"

namespace atomicheck::detail {
namespace {

// A longer run visits each trial more often, with new operands, and needs no more memory.
constexpr Seconds longest_visit{0.02};
constexpr int launches_per_control = 3;
constexpr int launches_per_history = 8;
constexpr std::size_t trials_in_a_quick_run = 3;

class Race {
 public:
  Race(const Target& target, Call call, const Effort& effort, Random& random)
      : target_(target),
        call_(call),
        excluded_operations_(effort.excluded_operations),
        now_(effort.now),
        random_(random) {}

  bool needs_an_excluded_operation(const Trial& trial) const {
    if (excluded_operations_ == 0) return false;
    const RaceShape smallest = shape_at(0);
    const Script script = trial.plan(smallest);
    return std::any_of(script.steps.begin(), script.steps.end(), [&](const ScriptCall& step) {
      return !step.idle && !smallest.may_use(step.call);
    });
  }

  // Plans the trial anew and launches it for about `time`.
  RoundOutcome visit(Trial& trial, Seconds time) {
    outcome_ = {};
    trial.single_steps ? visit_in_single_steps(trial, time) : visit_at_full_speed(trial, time);
    return outcome_;
  }

  bool has_made_too_few_calls(Seconds race_time) const {
    return target_.space->is_gpu() && needs_another_warp_ &&
           static_cast<double>(calls_) < least_gpu_calls_per_second * race_time.count();
  }

  Result result(const Rounds& rounds) const {
    const bool two_sides = target_.launcher.has_two_sides();
    Result result = rounds.result(
        two_sides ? "the two sides hardly met: the cell passed between them"
        : must_span_multiprocessors()
            ? "threads of several multiprocessors hardly met: the negative control was caught"
            : "the threads hardly met: the negative control was caught");
    result.evidence = {{"calls", calls_},
                       {"threads", most_threads_},
                       {two_sides ? "handovers" : control_caught_key, rounds.total.evidence},
                       {"best_calls_per_second", static_cast<std::uint64_t>(best_rate_)}};
    if (most_multiprocessors_ > 0) result.evidence["multiprocessors"] = most_multiprocessors_;
    return result;
  }

 private:
  RaceShape shape_at(int level) const {
    RaceShape shape(target_, call_, level, random_);
    shape.excluded_operations = excluded_operations_;
    return shape;
  }

  // A launch cannot be interrupted, so it only grows from one that was short.
  void visit_at_full_speed(Trial& trial, Seconds time) {
    const auto end = now_() + time;
    while (true) {
      const auto planned = now_();
      const Script script = trial.plan(shape_at(trial.level));
      if (script.image.size() > target_.conditions.memory_limit) {
        if (trial.level == 0) throw std::length_error("the smallest race does not fit its memory");
        trial.top_level = --trial.level;
        continue;
      }
      UploadedScript uploaded(target_, script);
      launch(uploaded, script, 0);
      if (failed()) return;
      if (trial.level < trial.top_level && (now_() - planned) * 4 < time) {
        ++trial.level;
        continue;
      }
      for (int count = 1; !failed() && now_() < end; ++count) launch(uploaded, script, count);
      return;
    }
  }

  void visit_in_single_steps(const Trial& trial, Seconds time) {
    const auto end = now_() + time;
    const Tripwire tripwire;
    RaceShape shape = shape_at(0);
    shape.threads = 2;
    do {
      const Script script = trial.plan(shape);
      if (script.image.size() > Tripwire::size) throw std::logic_error("a race outgrew its page");
      UploadedScript uploaded(target_, script, &tripwire);
      launch(uploaded, script, 0);
    } while (!failed() && now_() < end);
  }

  void launch(UploadedScript& uploaded, const Script& script, int count) {
    const bool spread = count % 2 == 0;
    uploaded.spread_warps(spread, placement_);
    const auto start = now_();
    const UploadedScript::Run run = uploaded.run(NegativeControl::none, random_.next());
    const Seconds took = now_() - start;
    const std::uint64_t calls = script.calls();
    calls_ += calls;
    needs_another_warp_ =
        call_.op == Op::load || call_.op == Op::store || script.oracle == Oracle::written;
    if (took > Seconds::zero()) {
      best_rate_ = std::max(best_rate_, static_cast<double>(calls) / took.count());
    }
    most_threads_ = std::max(most_threads_, script.threads);
    most_multiprocessors_ = std::max(most_multiprocessors_, run.multiprocessors);
    // A GPU deals blocks out in turn, so some distances lead back to the same multiprocessor.
    if (spread && run.multiprocessors == 1) ++placement_;

    // The balance is blind to calls that change nothing, so some histories are read in full.
    const bool read_history = script.oracle == Oracle::balance && script.is_recorded() &&
                              count % launches_per_history == 0;
    if (run.violations != 0 || (read_history && find_break(script, uploaded.last_recording()))) {
      const Recording recording = uploaded.last_recording();
      outcome_.failure = failure(script.mixes_operations() ? race_between_operations : "race",
                                 explain(target_, script, recording));
      outcome_.failure->facts = race_facts(target_, call_, suspects(script, recording), random_);
    } else if (target_.launcher.has_two_sides()) {
      // A control could be caught by one side alone. One handover is just one side after the other.
      outcome_.evidence += std::max(count_handovers(script, uploaded.last_recording()) - 1, 0);
    } else if (is_wide_race(run, script) && script.control != NegativeControl::none &&
               count % launches_per_control == 0) {
      outcome_.evidence += uploaded.run(script.control, random_.next()).violations;
    }
  }

  // The control speaks only for a launch whose own threads were all running. The lanes of one warp
  // always collide, and show nothing of the memory system.
  bool is_wide_race(const UploadedScript::Run& run, const Script& script) const {
    if (!target_.space->is_device()) return run.threads_met;
    return script.threads > target_.space->warp_size() &&
           (run.multiprocessors > 1 || !must_span_multiprocessors());
  }

  bool must_span_multiprocessors() const {
    return target_.space->is_device() && !target_.is_in_one_team() &&
           !target_.space->has_one_multiprocessor();
  }

  bool failed() const { return outcome_.failure.has_value(); }

  const Target& target_;
  Call call_;
  std::uint64_t excluded_operations_;
  Clock::time_point (*now_)();
  Random& random_;
  RoundOutcome outcome_;  // of this visit
  std::uint64_t calls_ = 0;
  bool needs_another_warp_ = false;
  int most_threads_ = 0;
  int most_multiprocessors_ = 0;
  int placement_ = 0;
  double best_rate_ = 0;
};

}  // namespace

Result run_trials(const Target& target, Call call, std::vector<Trial> trials, const Effort& effort,
                  Random& random) {
  if (target.threads() < 2) return Result(Outcome::inconclusive, "the space runs only one thread");
  // Waiting in vain would also shorten the wait of the races that follow.
  if (target.is_in_one_team() && target.space->is_cpu_device())
    return Result(Outcome::inconclusive, "the device runs a whole team on one core");
  Race race(target, call, effort, random);
  std::erase_if(trials,
                [&](const Trial& trial) { return race.needs_an_excluded_operation(trial); });
  if (trials.empty()) return Result(Outcome::skipped, "its race needs an operation that is broken");
  while (!effort.every_trial && trials.size() > trials_in_a_quick_run) {
    trials.erase(trials.begin() + 1 + random.below(static_cast<int>(trials.size()) - 1));
  }
  const Seconds visit = std::min(effort.race_time / trials.size(), longest_visit);
  const auto run_round = [&](const Round& round) {
    return race.visit(trials[round.seeks_evidence ? 0 : round.index % trials.size()], visit);
  };
  Rounds rounds =
      run_until_evidence(*target.space, effort, run_round, static_cast<int>(trials.size()));
  while (rounds.has_evidence() && !rounds.total.failure &&
         race.has_made_too_few_calls(effort.race_time)) {
    rounds.total.failure = race.visit(trials.front(), visit).failure;
    effort.report_progress();
  }
  return race.result(rounds);
}

Check race_check(const Target& target, std::string family, const ApiCall& api_call,
                 const std::string& suffix) {
  Check check = target.check(std::move(family), api_call, suffix);
  check.concurrent = true;
  if (check.skip_reason.empty()) check.skip_reason = target.space->why_no_race();
  return check;
}

}  // namespace atomicheck::detail
