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

// Adds the checks of one container on one type. `use` ends a check's id. Once Kokkos runs, each
// check makes a `Run(site, arguments...)` of its own, which may hold memory of the site.
class ContainerChecks {
 public:
  using Body = std::function<Result(const Site&, const Effort&, Random&)>;

  ContainerChecks(Catalog& catalog, const Site& site, const std::string& container,
                  const Topic& topic, const std::string& type, const std::string& variant = {});

  Check& add(const char* use, Body body) const;

  // Of `Run::replay`.
  template <class Run, class... Arguments>
  Check& add_sequences(const char* use, const SequencePlan& plan, Arguments... arguments) const {
    return add(use, [=](const Site& site, const Effort& effort, Random& random) {
      Run run(site, arguments...);
      const int count = effort.random_cases / (site.on_host ? 16 : 128);
      return run_sequences(plan, count, std::bind_front(&Run::replay, &run), effort, random);
    });
  }

  // Of calls that are the same for every seed.
  template <class Run, class... Arguments>
  void add_case(const char* use, Result (Run::*make_calls)(), Arguments... arguments) const {
    add(use, [=](const Site& site, const Effort& /*effort*/, Random& /*random*/) {
      Run run(site, arguments...);
      return (run.*make_calls)();
    });
  }

  // `round` is one launch on new input.
  template <class Run, class... Arguments>
  void add_race(const char* use, Transcript (Run::*round)(Random&), Arguments... arguments) const {
    Check& check = add(use, [=](const Site& site, const Effort& effort, Random& random) {
      Run run(site, arguments...);
      return run_race(site, effort, [&] { return (run.*round)(random); });
    });
    check.concurrent = site_.space->why_no_race().empty();
  }

 private:
  static Result run_race(const Site& site, const Effort& effort,
                         const std::function<Transcript()>& round);

  Catalog& catalog_;
  const Site& site_;
  CheckSpec spec_;
};

// Thrown by a check that cannot run here.
struct Unavailable {
  std::string reason;
};

}  // namespace atomicheck::detail::containers
