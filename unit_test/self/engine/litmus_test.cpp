// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The litmus definitions and settings, apart from any hardware.

#include <gtest/gtest.h>

#include <deque>
#include <numeric>
#include <set>

#include "atomicheck/engine/litmus/settings.hpp"
#include "atomicheck/engine/litmus/tests.hpp"
#include "atomicheck/engine/space/host_space.hpp"

namespace atomicheck::detail {
namespace {

// A sequentially consistent machine. A role is run from its start for each of its accesses: earlier
// ones are answered from a log, and the one after the next stops it.
class Machine {
 public:
  explicit Machine(int test) : test_(test) {}

  Seen run(Random& random) {
    const LitmusTest& test = litmus::All::tests.at(test_);
    std::vector<int> unfinished(test.roles);
    std::iota(unfinished.begin(), unfinished.end(), 0);
    while (!unfinished.empty()) {
      role_ = random.pick(unfinished);
      position_ = 0;
      stepped_ = stopped_ = false;
      litmus::All::run(test_, role_, Thread{this});
      if (!stopped_) std::erase(unfinished, role_);
    }
    if (test.sees_memory) std::copy(memory_.begin(), memory_.end(), seen_.end() - locations);
    int outcome = 0;
    for (int index = 0; index < registers; ++index)
      outcome |= capped(seen_.at(index)) << (2 * index);
    return {outcome};
  }

 private:
  struct Thread {
    Machine* machine;

    void write(int at, unsigned value) const { acquire_exchange(at, value); }
    void release(int at, unsigned value) const { write(at, value); }
    void store(int at, unsigned value) const { write(at, value); }
    unsigned read(int at) const {
      return machine->access(at, [](unsigned old) { return old; });
    }
    unsigned acquire(int at) const { return read(at); }
    unsigned load(int at) const { return read(at); }
    unsigned acquire_exchange(int at, unsigned value) const {
      return machine->access(at, [=](unsigned) { return value; });
    }
    void increment(int at) const {
      machine->access(at, [](unsigned old) { return old + 1; });
    }
    void fence() const {}
    template <class... Values>
    void report(int first, Values... values) const {
      ((machine->seen_.at(first++) = values), ...);
    }
  };

  template <class Rule>
  unsigned access(int at, const Rule& rule) {
    std::deque<unsigned>& log = logs_.at(role_);
    if (position_ == log.size()) {
      stopped_ = stepped_;
      if (stopped_) return 0;
      stepped_ = true;
      log.push_back(std::exchange(memory_.at(at), rule(memory_.at(at))));
    }
    return log[position_++];
  }

  int test_;
  int role_ = 0;
  std::size_t position_ = 0;
  bool stepped_ = false;
  bool stopped_ = false;
  std::array<std::deque<unsigned>, most_roles> logs_;
  std::array<unsigned, locations> memory_{};
  std::array<unsigned, registers> seen_{};
};

TEST(Litmus, ASequentialMachineShowsEveryAllowedOutcomeAndNoForbiddenOne) {
  const std::map<std::string, std::size_t> allowed{
      {"message_passing", 3},     {"store_buffering", 3}, {"load_buffering", 3},
      {"two_plus_two_writes", 3}, {"iriw", 15},           {"read_read_coherence", 3},
      {"release_sequence", 5},    {"spin_lock", 1}};
  Random random(1);
  for (int index = 0; index < std::ssize(litmus::All::tests); ++index) {
    const LitmusTest& test = litmus::All::tests.at(index);
    std::set<int> outcomes;
    for (int run = 0; run < 5000; ++run) outcomes.insert(Machine(index).run(random).outcome);
    for (const int outcome : outcomes) EXPECT_FALSE(test.forbidden({outcome})) << test.name;
    EXPECT_EQ(outcomes.size(), allowed.at(test.name)) << test.name;
  }
}

TEST(Litmus, TheWeakOutcomesAreForbidden) {
  const auto seen = [](int a, int b, int c = 0, int d = 0) {
    return Seen{a | b << 2 | c << 4 | d << 6};
  };
  EXPECT_TRUE(litmus::MessagePassing::forbidden(seen(1, 0)));
  EXPECT_TRUE(litmus::StoreBuffering::forbidden(seen(0, 0)));
  EXPECT_TRUE(litmus::LoadBuffering::forbidden(seen(1, 1)));
  EXPECT_TRUE(litmus::TwoPlusTwoWrites::forbidden(seen(0, 0, 1, 1)));
  EXPECT_TRUE(litmus::Iriw::forbidden(seen(1, 0, 1, 0)));
  EXPECT_TRUE(litmus::ReadReadCoherence::forbidden(seen(1, 0)));
  EXPECT_TRUE(litmus::ReleaseSequence::forbidden(seen(2, 0)));
  EXPECT_TRUE(litmus::SpinLock::forbidden(seen(1, 1, 1, 0)));
}

TEST(Litmus, SettingsGiveEachInstanceItsOwnLocationsAndFitTheThreads) {
  const HostSpace space("host", Space::Agents::host_threads, [] { return 8; });
  Random random(1);
  for (int draw = 0; draw < 200; ++draw) {
    const LitmusSetting setting = draw_setting(space, 2 + draw % 3, draw % 2 == 0, random);
    EXPECT_LE((setting.testing_teams + setting.stressing_teams) * setting.team_size,
              space.usable_threads());
    for (const Shuffle& shuffle : setting.addresses) {
      std::set<std::uint32_t> places;
      for (std::uint32_t i = 0; i < setting.instances(); ++i)
        places.insert(shuffle(i, setting.instances()));
      EXPECT_EQ(places.size(), setting.instances());
      EXPECT_LT(*places.rbegin(), setting.instances());
    }
  }
}

}  // namespace
}  // namespace atomicheck::detail
