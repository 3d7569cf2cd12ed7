// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <string>

#include "atomicheck/engine/check.hpp"
#include "atomicheck/engine/launch_arguments.hpp"
#include "atomicheck/engine/space/space.hpp"

namespace atomicheck::detail {

// One way to start the threads of a script. Each is made beside its kernel, in engine/kernel.
struct Launcher {
  using Run = Tally (*)(const LaunchArguments&);

  // All but the first leave their tallies in LaunchArguments::tallies.
  enum class Kind : std::uint8_t {
    reduction,
    loop,
    two_kernels,      // in two halves, which must be seen to meet
    host_and_device,  // the same, with the first half on the host
  };

  Kind kind = Kind::reduction;
  Run run = nullptr;                // null in a space with one thread
  Run run_on_fixed_cell = nullptr;  // optional

  bool has_two_sides() const { return kind == Kind::two_kernels || kind == Kind::host_and_device; }
};

// Where the cells of a race live, and how many threads take part.
struct Conditions {
  Memory memory = Memory::own;
  std::size_t memory_limit = std::numeric_limits<std::size_t>::max();  // bytes of cells
  int thread_limit = std::numeric_limits<int>::max();
  Teams teams;
  bool lanes_diverge = false;  // even under a lock
};

// One subject on one type in one space, with the kernels that were instantiated for it. Everything
// else about a check is decided at run time.
struct Target {
  Space* space = nullptr;
  SubjectModel subject;
  TypeModel type;
  std::uint64_t (*run_cases)(const CaseTable&) = nullptr;  // counts the mismatches
  Launcher launcher;
  Conditions conditions;
  std::string variant;      // ends the ids of its checks
  std::string skip_reason;  // for all of its checks

  // Out of line, since every source of kernels would otherwise compile them.
  Target();
  Target(const Target&);
  Target& operator=(const Target&);
  ~Target();

  Target launched_by(Launcher other) const;
  // These need Kokkos to be running.
  Target in_one_team() const;
  bool is_in_one_team() const { return conditions.teams.width() == conditions.thread_limit; }
  // How many threads may race at once.
  int threads() const;

  std::string spell(const Invocation& invocation) const;
  // A check with its id and skip reason, and as yet nothing to run.
  Check check(std::string family, const ApiCall& api_call, const std::string& suffix = {}) const;
};

using SharedTarget = std::shared_ptr<const Target>;

SharedTarget share(const Target& target);

}  // namespace atomicheck::detail
