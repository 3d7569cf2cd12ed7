// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Model-based testing: random sequences of calls are made on a container and on a serial model of
// it, and a sequence on which they disagree is shrunk (Claessen and Hughes, QuickCheck, 2000).

#include <array>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "atomicheck/checks/containers/site.hpp"
#include "atomicheck/checks/containers/transcript.hpp"

namespace atomicheck::detail::containers {

// A replay reduces each argument to the range that its state allows, and passes over a step that
// it does not allow. So every sequence is valid, and smaller arguments make a simpler one.
struct SequenceStep {
  int kind = 0;
  std::array<int, 4> arguments = {};

  bool operator==(const SequenceStep&) const = default;
};

using Sequence = std::vector<SequenceStep>;

// What a container should do, or what it does if it has the check's known defect and no other.
enum class Model : std::uint8_t { right, with_defect };

// Runs a sequence from a fresh container.
using Replay = std::function<Transcript(const Sequence&, Model)>;

struct SequencePlan {
  std::vector<int> first_kinds;  // of the step that constructs the container
  std::vector<int> kinds;        // of the others; one that is listed twice is drawn twice as often
  int length = 12;
  // For a check of a known defect: its symptom, and a sequence that shows it whatever the seed.
  std::string symptom = {};
  Sequence example = {};
};

// A failure has the plan's symptom only if the model with the defect predicts every sequence.
Result run_sequences(const SequencePlan& plan, int count, const Replay& replay,
                     const Effort& effort, Random& random);

// `prepare` is called once Kokkos runs, and what it returns may hold memory of the site.
void add_sequence_check(Catalog& catalog, const Site& site, CheckSpec spec, SequencePlan plan,
                        std::function<Replay(const Site&)> prepare);

// One launch of a race on new input. It sets `defect` to a failure that a known defect explains in
// full, and the race goes on.
using RaceRound = std::function<Transcript(Random&, Result& defect)>;

void add_race_check(Catalog& catalog, const Site& site, CheckSpec spec,
                    std::function<RaceRound(const Site&)> prepare);

// Records what `observe` says of something that Kokkos does not promise.
void add_observation(Catalog& catalog, const Site& site, CheckSpec spec,
                     std::function<std::string(const Site&)> observe);

// Thrown by a `prepare` whose check cannot run here.
struct Unavailable {
  std::string reason;
};

}  // namespace atomicheck::detail::containers
