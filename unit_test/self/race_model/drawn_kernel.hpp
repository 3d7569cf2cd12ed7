// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Random kernels as data, which one program runs and the model judges.

#include <cstdint>
#include <string>
#include <vector>

#include "atomicheck/model/random.hpp"

namespace atomicheck::testing {

enum class Family : std::uint8_t { bytes, teams, ranked_teams, locks };
inline constexpr int kernels_of_a_family = 5000;
inline constexpr int buffer_size = 2048;

enum class Action : std::uint8_t { read, write, set_flag, atomic_load, atomic_add };

// At `offset + stride * index`, where the index is that of the innermost construct.
struct DrawnAccess {
  Action action = Action::read;
  int offset = 0;
  int size = 4;
  int stride = 0;
  int team_stride = 0;
};

enum class Construct : std::uint8_t {
  access,  // by the iteration, or by every thread
  barrier,
  single,
  thread_range,
  vector_range,  // in a thread range of `count` iterations, with `lanes` of its own
  fence,
  lock,
  unlock
};

struct Statement {
  Construct construct = Construct::access;
  DrawnAccess access;
  int count = 0;  // of a range's iterations, or the number of a lock
  int lanes = 0;
};

struct DrawnKernel {
  std::string label;
  int teams = 0;
  int team_size = 0;
  // One for each iteration, or one for all teams.
  std::vector<std::vector<Statement>> programs;
};

// Plain accesses of any size and place, and atomics of two sizes.
inline DrawnAccess draw_access_to_bytes(detail::Random& random) {
  const auto action = static_cast<Action>(random.below(5));
  // Flags have cells of their own, which now and then are read.
  if (action == Action::set_flag)
    return {random.one_in(8) ? Action::read : action, 128 + 4 * random.below(2), 4};
  if (action >= Action::atomic_load) {
    const int size = random.one_in(3) ? 8 : 4;
    return {action, size * random.below(96 / size), size};
  }
  const int size = random.one_in(5) ? 1 + random.below(20) : 1 << random.below(4);
  return {action, random.one_in(4) ? random.below(96) : size * random.below(96 / size), size};
}

inline std::vector<Statement> draw_team_program(detail::Random& random, Family family) {
  constexpr Construct constructs[] = {Construct::access,       Construct::barrier,
                                      Construct::barrier,      Construct::single,
                                      Construct::thread_range, Construct::thread_range,
                                      Construct::thread_range, Construct::vector_range};
  constexpr Action actions[] = {Action::read, Action::read, Action::write, Action::write,
                                Action::atomic_add};
  std::vector<Statement> program(2 + random.below(5));
  for (Statement& statement : program) {
    statement.construct = random.pick(constructs);
    const bool has_index =
        statement.construct != Construct::access || family == Family::ranked_teams;
    statement.access = {has_index ? random.pick(actions) : Action::read,
                        4 * (random.one_in(3) ? random.below(6) : 0) + 256 * random.below(2), 4,
                        has_index && !random.one_in(10) ? 4 : 0, random.one_in(20) ? 0 : 512};
    statement.count = random.one_in(3) ? 1 + random.below(7) : 6;
    statement.lanes = 1 + random.below(3);
  }
  return program;
}

// Each critical section may lack a fence, or take another lock.
inline std::vector<Statement> draw_locked_program(detail::Random& random) {
  std::vector<Statement> program;
  for (int sections = 1 + random.below(2); sections > 0; --sections) {
    const int cell = random.below(3);
    const int lock = random.one_in(12) ? random.below(3) : cell;
    const Statement write{Construct::access, {Action::write, 4 * cell}};
    if (random.one_in(30)) program.push_back(write);
    program.push_back({Construct::lock, {}, lock});
    if (!random.one_in(15)) program.push_back({Construct::fence, {}});
    program.push_back(write);
    if (!random.one_in(15)) program.push_back({Construct::fence, {}});
    program.push_back({Construct::unlock, {}, lock});
  }
  return program;
}

inline DrawnKernel draw_kernel(Family family, int number) {
  DrawnKernel kernel;
  kernel.label = "kernel_" + std::to_string(number);
  detail::Random random(static_cast<std::uint64_t>(family), kernel.label);
  if (family == Family::teams || family == Family::ranked_teams) {
    kernel.teams = 1 + random.below(3);
    kernel.team_size = 1 + random.below(5);
    kernel.programs = {draw_team_program(random, family)};
    return kernel;
  }
  kernel.programs.resize(2 + random.below(4));
  for (std::vector<Statement>& program : kernel.programs) {
    if (family == Family::locks) {
      program = draw_locked_program(random);
    } else {
      for (int left = random.below(5); left > 0; --left)
        program.push_back({Construct::access, draw_access_to_bytes(random)});
    }
  }
  return kernel;
}

}  // namespace atomicheck::testing
