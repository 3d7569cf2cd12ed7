// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// What is judged and what is only observed, on descriptions of cards that the test plays itself.

#include <gmock/gmock.h>

#include "atomicheck/checks/calls/families.hpp"
#include "atomicheck/engine/plan/plan.hpp"
#include "atomicheck/hardware/memory_promises.hpp"
#include "unit_test/self/engine/fake_space.hpp"
#include "unit_test/self/engine/sample_targets.hpp"

namespace atomicheck::detail {
namespace {

class Card : public FakeSpace {
 public:
  Card(std::string target, Link to_host, int wavefront)
      : FakeSpace(Agents::device_threads, !target.empty()),
        target_(std::move(target)),
        to_host_(to_host) {
    lanes = wavefront;
  }

  std::string architecture() const override { return target_; }
  Link link_to(Memory memory) const override {
    return is_on_device(memory) ? Link::local : to_host_;
  }

 private:
  std::string target_;
  Link to_host_;
};

class Promises : public testing::Test {
 protected:
  static Target target_on(Card& card, const char* type, Memory memory) {
    Target target = sample_targets().front();
    target.space = &card;
    target.type = sample_type(type);
    target.conditions.memory = memory;
    return target;
  }

  // What comes of a check that goes wrong.
  static Result of_a_failure(const Target& target, Op op) {
    Random random(1);
    return check_as_promised(
        target, {op, Form::fetch_op}, Effort(), random,
        [](const Target&, Call, const Effort&, Random&) { return failure("race", ""); });
  }

  static bool is_judged(Card& card, Op op, const char* type, Memory memory,
                        bool against_host = false) {
    Target target = target_on(card, type, memory);
    if (against_host) target.launcher.kind = Launcher::Kind::host_and_device;
    return of_a_failure(target, op).outcome == Outcome::fail;
  }

  Card mi100{"gfx908:sramecc+:xnack-", Link::pcie_atomics, 64};
  Card mi250x{"gfx90a:sramecc+:xnack-", Link::coherent, 64};
  Card mi300a{"gfx942:sramecc+:xnack+", Link::coherent, 64};
  Card rdna3{"gfx1100", Link::pcie_atomics, 32};
};

TEST_F(Promises, KokkossSpacesAreJudgedOnOneGpuAndNotAgainstTheHost) {
  for (Card* card : {&mi100, &mi250x, &mi300a, &rdna3}) {
    for (const Memory memory : {Memory::managed, Memory::pinned}) {
      EXPECT_TRUE(is_judged(*card, Op::add, "float", memory));
      EXPECT_TRUE(is_judged(*card, Op::max, "int", memory));
      EXPECT_FALSE(is_judged(*card, Op::add, "int", memory, true));
    }
    EXPECT_TRUE(is_judged(*card, Op::add, "int", Memory::fine_pinned, true));
    EXPECT_EQ(card->memory_for_flags(), Memory::fine_pinned);
  }
}

TEST_F(Promises, AFloatAddInFineGrainedMemoryIsJudgedOnlyOnAnMi300) {
  for (Card* card : {&mi100, &mi250x, &mi300a, &rdna3}) {
    for (const Memory memory :
         {Memory::registered, Memory::fine_device, Memory::fine_managed, Memory::fine_pinned})
      EXPECT_EQ(is_judged(*card, Op::add, "float", memory), card == &mi300a)
          << card->architecture();
  }
}

TEST_F(Promises, PcieCarriesAddAndExchangeButNoMaximum) {
  for (Card* card : {&mi100, &mi250x, &mi300a, &rdna3}) {
    EXPECT_TRUE(is_judged(*card, Op::exchange, "int", Memory::registered));
    EXPECT_TRUE(is_judged(*card, Op::mul, "int", Memory::registered));
    EXPECT_EQ(is_judged(*card, Op::max, "int", Memory::registered),
              card == &mi250x || card == &mi300a);
  }
}

TEST_F(Promises, AnAddThatIsDroppedIsObservedInWordsThatWarn) {
  Target target = target_on(mi250x, "float", Memory::fine_pinned);
  target.run_cases = [](const CaseTable&) -> std::uint64_t { return 0; };
  const Result result = of_a_failure(target, Op::add);
  EXPECT_EQ(result.outcome, Outcome::observed);
  EXPECT_THAT(result.message,
              testing::StartsWith("float add does nothing here. In fine-grained memory"));
}

TEST_F(Promises, AnUnknownCardIsJudgedOnlyInKokkossSpaces) {
  Card future{"gfx1399", Link::coherent, 32};
  EXPECT_TRUE(is_judged(future, Op::add, "int", Memory::own));
  EXPECT_FALSE(is_judged(future, Op::add, "int", Memory::fine_device));
}

TEST_F(Promises, BetweenNvidiaGpusOnlyALinkWithAtomicsIsJudged) {
  const auto promise = [](Link link) {
    return promise_of({"", Memory::own, link, Scope::node, AtomicInstruction::integer_add}).is;
  };
  EXPECT_EQ(promise(Link::local), MemoryPromise::Is::atomic);
  EXPECT_EQ(promise(Link::coherent), MemoryPromise::Is::atomic);
  EXPECT_EQ(promise(Link::no_atomics), MemoryPromise::Is::device_scope);
  EXPECT_EQ(promise(Link::unknown), MemoryPromise::Is::unknown);
}

TEST_F(Promises, TheSmallestRaceHasTwoWavefronts) {
  Random random(1);
  EXPECT_EQ(RaceShape(target_on(mi250x, "int", Memory::own), exchange_call, 0, random).threads,
            128);
  EXPECT_EQ(RaceShape(target_on(rdna3, "int", Memory::own), exchange_call, 0, random).threads, 64);
}

}  // namespace
}  // namespace atomicheck::detail
