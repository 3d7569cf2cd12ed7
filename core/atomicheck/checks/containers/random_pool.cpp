// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include <algorithm>

#include "atomicheck/checks/containers/acquisition.hpp"
#include "atomicheck/checks/containers/sequence.hpp"

namespace atomicheck::detail::containers {
namespace {

class RandomPoolRun {
 public:
  RandomPoolRun(const Site& site, MakeDriver<RandomPoolDriver> make)
      : site_(site), pool_(make()), unbroken_(make()), acquirer_(site, *pool_), numbers_(site) {}

  // Each state must go on where it was freed, so as to draw what a state that is never freed does.
  Transcript replay(const Sequence& sequence, Model /*model*/) {
    constexpr int most_states = 3;
    constexpr int most_draws = 20;
    const auto [seed, form, second, third] = sequence.front().arguments;
    const bool on_instance = form % 2 == 1;
    // By default there is a state for each thread, and a device has too many for each sequence.
    const bool is_default = site_.on_host && form % 4 >= 2;
    const int states = is_default ? std::min(most_states, site_.space->concurrency()) : most_states;
    Transcript transcript;
    transcript.call("Pool pool(", on_instance ? "space, " : "", seed,
                    is_default ? "" : text(", ", states), ");");
    pool_->create(seed, is_default ? 0 : states, on_instance);
    if (!is_default && second % 2 == 1 && pool_->create_with_offset(seed, 0, states, on_instance))
      transcript.call("// with the seed offset 0");
    unbroken_->create(seed, most_states, false);
    std::array<std::vector<std::uint64_t>, most_states> streams;
    for (int state = 0; state < most_states; ++state)
      streams[state] = draw(*unbroken_, state, most_draws * static_cast<int>(sequence.size()));
    transcript.require(streams[0] != streams[1], "two states draw the same numbers");
    std::array<std::size_t, most_states> drawn{};
    for (const SequenceStep& step : std::span(sequence).subspan(1)) {
      const int state = step.arguments[0] % states;
      const int count = 1 + step.arguments[1] % most_draws;
      transcript.call("{ auto g = pool.get_state(", state, "); for (int i = 0; i < ", count,
                      "; ++i) g.urand64(); pool.free_state(g); }");
      for (const std::uint64_t number : draw(*pool_, state, count)) {
        transcript.expect(number, streams[state][drawn[state]], "draw ", drawn[state], " of state ",
                          state);
        ++drawn[state];
      }
    }
    if (pool_->equals(*pool_).has_value()) compare_pools(seed, third % 3, on_instance, transcript);
    return transcript;
  }

  // Two of these 64-bit numbers are equal by chance once in 10^12 launches.
  Transcript race(Random& random) {
    const int states = site_.on_host ? site_.space->concurrency() : Acquirer::device_pool_size;
    pool_->create(random.next(), states, false);
    std::vector<Acquisition> acquisitions = acquirer_.race(acquirer_.contenders());
    Transcript transcript;
    transcript.call("// ", acquisitions.size(),
                    " times get_state(), urand64() and free_state() in parallel, on ", states,
                    " states");
    if (const auto both = held_at_once(acquisitions))
      transcript.require(false, "two threads held one state at once, and drew ", both->first.start);
    std::sort(acquisitions.begin(), acquisitions.end(),
              [](const Acquisition& a, const Acquisition& b) { return a.start < b.start; });
    const auto twice = std::adjacent_find(acquisitions.begin(), acquisitions.end(),
                                          std::mem_fn(&Acquisition::overlaps));
    if (twice != acquisitions.end()) {
      transcript.note_defect("stale-state",
                             "a thread got a state as it was before its last use, and drew ",
                             twice->start, " again");
    }
    return transcript;
  }

 private:
  // Pools are equal while all their states are, and a seed offset gives other states.
  void compare_pools(int seed, int state, bool on_instance, Transcript& transcript) {
    const auto expect_equal = [&](bool wanted, const char* after) {
      transcript.call(after);
      transcript.expect(pool_->equals(*unbroken_).value(), wanted, "a == b");
    };
    unbroken_->create(seed, 3, false);
    pool_->create(seed, 4, false);
    expect_equal(false, "Pool a(seed, 4), b(seed, 3);");
    pool_->create_with_offset(seed, 1, 3, on_instance);
    expect_equal(false, "a = Pool(seed, 1, 3);");
    pool_->create(seed, 3, false);
    expect_equal(true, "a = Pool(seed, 3);");
    draw(*pool_, state, 1);
    expect_equal(false, "// one state of a draws a number");
    draw(*unbroken_, state, 1);
    expect_equal(true, "// so does that state of b");
  }

  std::vector<std::uint64_t> draw(RandomPoolDriver& pool, int state, int count) {
    pool.draw(state, numbers_.upload(std::vector<std::uint64_t>(count)), count);
    return numbers_.download();
  }

  const Site& site_;
  std::unique_ptr<RandomPoolDriver> pool_;
  std::unique_ptr<RandomPoolDriver> unbroken_;
  Acquirer acquirer_;
  Buffer<std::uint64_t> numbers_;
};

}  // namespace

void add_random_pool_checks(Catalog& catalog, const Site& site, const char* generator,
                            MakeDriver<RandomPoolDriver> make) {
  const Topic topic = Topic::algorithm("the random number pool", {Op::compare_exchange, Op::store});
  const ContainerChecks checks(catalog, site, "random_pool", topic, generator);
  checks.add_sequences<RandomPoolRun>("sequence", {{0}, {0}}, make);
  checks.add_race("race", &RandomPoolRun::race, make);
}

}  // namespace atomicheck::detail::containers
