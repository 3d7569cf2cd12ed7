// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// A concurrent check passes only with evidence. The launchers here play the threads themselves.

#include "atomicheck/engine/evidence.hpp"

#include <gmock/gmock.h>

#include "atomicheck/checks/calls/families.hpp"
#include "atomicheck/engine/litmus/search.hpp"
#include "atomicheck/engine/race.hpp"
#include "unit_test/self/engine/fake_space.hpp"
#include "unit_test/self/engine/sample_targets.hpp"

namespace atomicheck::detail {
namespace {

const Effort timed_release = with_fake_clock(release_effort);

TEST(Evidence, TheLoopSpendsItsTimeAndThenWaitsOnlyForEvidence) {
  FakeSpace space(Space::Agents::host_threads);
  const auto rounds_with = [&](int first_round_with_evidence) {
    return run_until_evidence(space, timed_release, [&](const Round& round) {
      EXPECT_EQ(round.seeks_evidence, round.elapsed >= timed_release.race_time);
      return RoundOutcome{std::nullopt, round.index >= first_round_with_evidence ? 1U : 0U};
    });
  };
  EXPECT_NEAR(rounds_with(0).count, 120, 1);  // 12 ms
  const Rounds late = rounds_with(1000);
  EXPECT_EQ(late.count, 1050);
  EXPECT_EQ(late.result("met").outcome, Outcome::pass);

  const Rounds never = rounds_with(INT_MAX);
  EXPECT_NEAR(never.count, 5120, 2);  // and 0.5 s of waiting
  EXPECT_EQ(never.result("met").outcome, Outcome::inconclusive);
  EXPECT_EQ(never.result("met").message, "met 0 times, and a pass needs 50");
  EXPECT_NEAR(rounds_with(INT_MAX).count, 2620, 2) << "the next check gives up sooner";
}

TEST(Evidence, AGpuGetsItsRoundsHoweverLongTheyTake) {
  int reports = 0;
  const std::function<void()> count_report = [&] { ++reports; };
  Effort slow = release_effort;
  slow.on_progress = &count_report;
  slow.now = [] {
    static Clock::time_point time;
    return time += std::chrono::seconds(1);
  };
  const auto rounds_on = [&](Space::Agents agents, int rounds_per_evidence) {
    FakeSpace space(agents);
    return run_until_evidence(space, slow, [&](const Round& round) {
      return RoundOutcome{std::nullopt, (round.index + 1) % rounds_per_evidence == 0 ? 1U : 0U};
    });
  };
  const Rounds seldom = rounds_on(Space::Agents::device_threads, 90);
  EXPECT_TRUE(seldom.has_evidence());
  EXPECT_EQ(reports, seldom.count);
  EXPECT_EQ(rounds_on(Space::Agents::device_threads, INT_MAX).count, 100);
  EXPECT_FALSE(rounds_on(Space::Agents::host_threads, 90).has_evidence());
}

TEST(Evidence, OneShortIsInconclusiveAndAFailureNeedsNone) {
  FakeSpace space(Space::Agents::host_threads);
  const auto outcome = [&](const RoundOutcome& first) {
    const auto run_round = [&](const Round& round) {
      return round.index == 0 ? first : RoundOutcome{};
    };
    return run_until_evidence(space, timed_release, run_round).result("").outcome;
  };
  EXPECT_EQ(outcome({std::nullopt, 50}), Outcome::pass);
  EXPECT_EQ(outcome({std::nullopt, 49}), Outcome::inconclusive);
  EXPECT_EQ(outcome({failure("race", ""), 0}), Outcome::fail);
}

TEST(Evidence, AKernelPassesOnlyIfAPlainCountLosesUpdates) {
  FakeSpace space(Space::Agents::host_threads);
  const auto outcome = [&] {
    return repeat_kernel(space, 100, timed_release, [] { return std::optional<Result>(); }).outcome;
  };
  EXPECT_EQ(outcome(), Outcome::inconclusive);
  space.lost_updates = 1;
  EXPECT_EQ(outcome(), Outcome::pass);
}

// How the fake launcher's threads behave.
struct Threads {
  bool overlap = true;  // so that code that is not atomic loses updates
  bool subject_is_atomic = true;
  bool miss_a_barrier = false;
  std::uint64_t multiprocessors = 0b101;
  // If set, blocks of this size are dealt out in turn to so many multiprocessors instead.
  int block_size = 0;
  int multiprocessor_count = 0;
};

class RaceEvidence : public ::testing::Test {
 protected:
  static Result race(Space::Agents agents, const Threads& behaviour, bool in_one_team = false,
                     int lanes = 32, Call tested = fetch_add_call) {
    FakeSpace space(agents);
    space.lanes = lanes;
    space.multiprocessors = behaviour.multiprocessor_count;
    threads = behaviour;
    Target target = sample_targets().at(2);
    target.space = &space;
    target.launcher.run = launch;
    Random random(1);
    const auto plan_adds = [](RaceShape shape) {
      shape.call = fetch_add_call;  // which is all that the fake launcher can do
      return plan_linearizability(shape, Rivals::same_call);
    };
    return run_trials(in_one_team ? target.in_one_team() : target, tested, {{plan_adds, 0}},
                      timed_release, random);
  }

 private:
  // One thread after the other. Overlapping, every call reads the cell as it was at the start.
  static Tally launch(const LaunchArguments& arguments) {
    const bool atomic = arguments.control == NegativeControl::none && threads.subject_is_atomic;
    const std::byte* source = atomic || !threads.overlap ? arguments.cells : arguments.first_cells;
    for (std::uint32_t index = 0; index < arguments.table_size; ++index) {
      const ScriptCall& step = arguments.steps[index];
      if (step.idle) continue;
      const int old = *reinterpret_cast<const int*>(source + step.cell);
      *reinterpret_cast<int*>(arguments.cells + step.cell) =
          old + static_cast<const int*>(arguments.operands)[index];
      static_cast<int*>(arguments.returned)[index] = old;
    }
    return {0, threads.miss_a_barrier ? 1U : 0U, multiprocessors_of(arguments)};
  }

  static std::uint64_t multiprocessors_of(const LaunchArguments& arguments) {
    if (threads.block_size == 0) return threads.multiprocessors;
    const int second_block =
        arguments.threads_per_block == 0 ? 0 : arguments.block_distance / threads.block_size;
    return 1U | 1U << second_block % threads.multiprocessor_count;
  }

  static inline Threads threads;
};

TEST_F(RaceEvidence, OnAHostTheControlMustBeCaughtWhileAllThreadsRun) {
  constexpr auto host = Space::Agents::host_threads;
  const Result met = race(host, {});
  EXPECT_EQ(met.outcome, Outcome::pass);
  EXPECT_GE(met.evidence.at("twin_caught"), 50U);
  EXPECT_EQ(race(host, {.overlap = false}).outcome, Outcome::inconclusive);
  EXPECT_EQ(race(host, {.miss_a_barrier = true}).outcome, Outcome::inconclusive);
  EXPECT_EQ(race(host, {.subject_is_atomic = false}).outcome, Outcome::fail);
  EXPECT_EQ(race(host, {.overlap = false, .subject_is_atomic = false}).outcome,
            Outcome::inconclusive);
}

TEST_F(RaceEvidence, OnADeviceItMustSpanSeveralWarpsAndMultiprocessors) {
  constexpr auto device = Space::Agents::device_threads;
  EXPECT_EQ(race(device, {}).outcome, Outcome::pass);
  EXPECT_GT(race(device, {}, false, 64).evidence.at("threads"), 64U);
  EXPECT_EQ(race(device, {}, false, 256).outcome, Outcome::inconclusive) << "one wavefront";
  const Result on_one = race(device, {.multiprocessors = 0b100});
  EXPECT_EQ(on_one.outcome, Outcome::inconclusive);
  EXPECT_THAT(on_one.message, ::testing::HasSubstr("several multiprocessors"));
  EXPECT_EQ(race(device, {.multiprocessors = 0b100}, true).outcome, Outcome::pass);
}

TEST_F(RaceEvidence, OnASlowGpuALoadGoesOnAfterItHasItsEvidence) {
  const auto calls = [](Space::Agents agents, Call tested) {
    const Result result = race(agents, {}, false, 32, tested);
    EXPECT_EQ(result.outcome, Outcome::pass);
    return result.evidence.at("calls");
  };
  EXPECT_GE(calls(Space::Agents::device_threads, load_call), 120'000U);
  EXPECT_LT(calls(Space::Agents::device_threads, fetch_add_call), 120'000U);
  EXPECT_LT(calls(Space::Agents::host_threads, load_call), 120'000U);
}

TEST_F(RaceEvidence, BlocksArePlacedToMeetOnAnyNumberOfMultiprocessors) {
  for (int size = 64; size <= largest_block; size *= 2) {
    for (int count = 1; count <= 16; ++count) {
      const Threads gpu{.block_size = size, .multiprocessor_count = count};
      EXPECT_EQ(race(Space::Agents::device_threads, gpu).outcome, Outcome::pass)
          << "blocks of " << size << " on " << count;
    }
  }
}

// What the fake litmus kernel reports of store buffering.
struct Hardware {
  bool control_is_weak = true;
  bool test_is_weak = false;
  bool miss_a_barrier = false;
};

Result store_buffering(const Hardware& behaviour) {
  static Hardware hardware;
  hardware = behaviour;
  FakeSpace space(Space::Agents::host_threads);
  LitmusTarget target{&space, "fake"};
  target.run = [](const LitmusLaunch& launch) {
    constexpr int both_zero = 0;
    constexpr int both_one = 0b0101;
    const bool weak =
        launch.variant == Variant::control ? hardware.control_is_weak : hardware.test_is_weak;
    *launch.counters = {};
    launch.counters->histogram[3][both_one] = 1000;
    launch.counters->histogram[LitmusCounters::copies - 1][both_zero] = weak ? 1 : 0;
    launch.counters->missed_barriers[0] = hardware.miss_a_barrier ? 1 : 0;
  };
  Catalog checks;
  add_litmus_checks(checks, target);
  std::erase_if(checks, [](const Check& check) { return check.spec.call != "store_buffering"; });
  return checks.at(0).perform(timed_release, 1);
}

TEST(Evidence, ALitmusTestPassesOnlyWhereItsControlMisbehaves) {
  EXPECT_EQ(store_buffering({}).outcome, Outcome::pass);
  EXPECT_EQ(store_buffering({.control_is_weak = false}).outcome, Outcome::unexposed);
  EXPECT_EQ(store_buffering({.miss_a_barrier = true}).outcome, Outcome::inconclusive);
  const Result weak = store_buffering({.test_is_weak = true});
  EXPECT_EQ(weak.symptom, "forbidden-outcome");
  EXPECT_THAT(weak.message, ::testing::StartsWith("saw y=0 x=0, which is forbidden, in 4 of 4004"));
}

}  // namespace
}  // namespace atomicheck::detail
