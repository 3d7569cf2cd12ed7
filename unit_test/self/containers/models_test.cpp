// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <gmock/gmock.h>

#include "atomicheck/checks/containers/acquisition.hpp"
#include "atomicheck/checks/containers/sequence.hpp"

namespace atomicheck::detail::containers {
namespace {

enum CounterStep : int { create, add, negate, clear };

struct CounterFaults {
  bool negate_does_nothing = false;  // the known defect
  bool clear_does_nothing = false;
};

// A counter, as the smallest container that can have two faults.
Result check_counter(CounterFaults faults, std::uint64_t seed) {
  const Replay replay = [faults](const Sequence& sequence, Model model) {
    Transcript transcript;
    int counter = 0;
    int wanted = 0;
    for (const SequenceStep& step : sequence) {
      if (step.kind == add) {
        const int amount = 1 + step.arguments[0] % 9;
        transcript.call("add(", amount, ')');
        counter += amount;
        wanted += amount;
      } else if (step.kind == negate) {
        transcript.call("negate()");
        counter = faults.negate_does_nothing ? counter : -counter;
        wanted = model == Model::with_defect ? wanted : -wanted;
      } else if (step.kind == clear) {
        transcript.call("clear()");
        counter = faults.clear_does_nothing ? counter : 0;
        wanted = 0;
      }
      transcript.expect(counter, wanted, "the counter");
    }
    return transcript;
  };
  Effort effort = release_effort;
  effort.now = [] { return Clock::time_point(); };
  Random random(seed);
  const SequencePlan plan{
      {create}, {add, negate, clear}, 12, "not-negated", {{create}, {add}, {negate}}};
  return run_sequences(plan, 50, replay, effort, random);
}

TEST(ContainerSequences, PassOnceAKnownDefectIsFixed) {
  const Result result = check_counter({}, 1);
  EXPECT_EQ(result.outcome, Outcome::pass);
  EXPECT_EQ(result.evidence.at("sequences"), 50U);
}

TEST(ContainerSequences, NameAKnownDefectThatPredictsEverySequence) {
  const Result result = check_counter({true, false}, 1);
  EXPECT_EQ(result.outcome, Outcome::fail);
  EXPECT_EQ(result.symptom, "not-negated");
  EXPECT_EQ(result.evidence.at("sequences"), 50U);
}

TEST(ContainerSequences, ShrinkAFaultToItsFewestCalls) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    const Result result = check_counter({false, true}, seed);
    EXPECT_EQ(result.symptom, "wrong-value");
    EXPECT_EQ(result.message, "the counter is 1, expected 0, after\n  add(1)\n  clear()");
  }
}

TEST(ContainerSequences, ShowASecondFaultBehindAKnownDefect) {
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    const Result result = check_counter({true, true}, seed);
    EXPECT_EQ(result.symptom, "wrong-value");
    EXPECT_EQ(result.message, "the counter is 1, expected 0, after\n  add(1)\n  clear()");
  }
}

TEST(ContainerAcquisitions, MayShareAPlaceOrATimeButNotBoth) {
  EXPECT_FALSE(held_at_once({{0, 64, 0, 1}, {0, 64, 2, 3}}));
  EXPECT_FALSE(held_at_once({{0, 64, 0, 2}, {64, 64, 1, 3}}));
  EXPECT_TRUE(held_at_once({{0, 64, 0, 2}, {63, 64, 1, 3}}));
  EXPECT_TRUE(held_at_once({{63, 1, 0, 2}, {0, 64, 1, 3}}));
}

TEST(ContainerAcquisitions, AreJudgedAsByComparingEveryPair) {
  Random random(1);
  int conflicts = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::vector<std::uint32_t> times{0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
    random.shuffle(times);
    std::vector<Acquisition> acquisitions;
    bool conflict = false;
    for (std::size_t i = 0; i < times.size(); i += 2) {
      const Acquisition acquisition{static_cast<std::uint64_t>(random.below(60)),
                                    1U + random.below(8), std::min(times[i], times[i + 1]),
                                    std::max(times[i], times[i + 1])};
      for (const Acquisition& other : acquisitions)
        conflict |= other.overlaps(acquisition) && other.taken < acquisition.returned &&
                    acquisition.taken < other.returned;
      acquisitions.push_back(acquisition);
    }
    ASSERT_EQ(held_at_once(acquisitions).has_value(), conflict) << "trial " << trial;
    conflicts += conflict ? 1 : 0;
  }
  EXPECT_THAT(conflicts, testing::AllOf(testing::Gt(200), testing::Lt(1800)));
}

}  // namespace
}  // namespace atomicheck::detail::containers
