// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What the definitions of litmus tests, their kernel and their search share.

#include <array>
#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "atomicheck/model/portable.hpp"
#include "atomicheck/subject/api_call.hpp"

namespace atomicheck::detail {

// How a test's accesses are ordered.
enum class Variant : std::uint8_t {
  relaxed,          // Kokkos::atomic_load and atomic_store
  fences,           // Kokkos::store_fence and load_fence
  memory_fence,     // Kokkos::memory_fence
  acquire_release,  // desul's ordered accesses
  seq_cst,
  // The negative controls, which may misbehave: nothing is ordered, or only one side is.
  control,
  control_without_release,
  control_without_acquire,
};

constexpr unsigned set_of(std::initializer_list<Variant> variants) {
  unsigned set = 0;
  for (const Variant variant : variants) set |= 1U << static_cast<int>(variant);
  return set;
}

inline constexpr int most_roles = 4;
inline constexpr int locations = 2;
inline constexpr int registers = 4;

// What one instance of a test saw. Every test keeps its values below `impossible`.
struct Seen {
  static constexpr int impossible = 3;
  static constexpr int outcomes = 1 << (2 * registers);

  int outcome;
  constexpr int operator[](int index) const { return (outcome >> (2 * index)) & impossible; }
};

ATOMICHECK_PORTABLE constexpr std::uint8_t capped(std::uint32_t value) {
  return static_cast<std::uint8_t>(value < Seen::impossible ? value : Seen::impossible);
}

struct LitmusTest {
  const char* name;
  int roles;
  unsigned variants;
  // Those that are used. With `sees_memory`, the last two are the final values of the locations.
  std::array<const char*, registers> register_names;
  bool sees_memory;
  bool (*forbidden)(Seen);
  Op update = Op::load;  // that it needs beside loads and stores, if any
};

// x -> (x * factor + offset) % size, a permutation where factor and size are coprime.
struct Shuffle {
  std::uint32_t factor = 1;
  std::uint32_t offset = 0;

  ATOMICHECK_PORTABLE std::uint32_t operator()(std::uint32_t x, std::uint32_t size) const {
    return static_cast<std::uint32_t>((std::uint64_t{x} * factor + offset) % size);
  }
};

// The conditions of one launch. Which of them bring out weak behaviour differs by chip.
struct LitmusSetting {
  bool within_team = false;
  int width = 2;  // threads per instance; with fewer than roles, a thread plays several in turn
  int team_size = 1;
  int testing_teams = 2;
  int stressing_teams = 0;
  int rounds = 1;  // instances per thread
  int rounds_per_barrier = 1;
  int stride = 1;               // in words, between the locations of two instances
  int stressed_lines = 1;       // a power of two
  unsigned stress_pattern = 0;  // bit i: whether access i of four is a store
  int own_stress = 0;           // accesses to the stressed lines just before an instance
  Shuffle partners[most_roles];
  Shuffle addresses[locations];

  ATOMICHECK_PORTABLE std::uint32_t per_round() const { return testing_teams * team_size / width; }
  ATOMICHECK_PORTABLE std::uint32_t instances() const { return per_round() * rounds; }
  ATOMICHECK_PORTABLE int barriers() const { return rounds / rounds_per_barrier + 1; }
  // How many threads a thread's partner is drawn from.
  ATOMICHECK_PORTABLE std::uint32_t partner_pool() const {
    return within_team ? team_size / width : per_round();
  }
};

// Words that the kernel counts in. Several copies of the histogram keep its updates apart.
struct LitmusCounters {
  static constexpr int copies = 16;
  static constexpr int most_stressed_lines = 64;
  static constexpr int words_per_line = 32;

  std::uint32_t histogram[copies][Seen::outcomes];
  std::uint32_t missed_barriers[words_per_line];
  std::uint32_t finished_teams[words_per_line];
};

struct LitmusLaunch {
  int test = 0;  // its place in LitmusTests
  int roles = 0;
  bool sees_memory = false;
  Variant variant = Variant::control;
  SubjectParameters subject;
  LitmusSetting setting;
  std::uint64_t nonce = 0;
  std::uint32_t* cells = nullptr;
  std::uint8_t* seen = nullptr;  // register by register
  std::uint32_t* barriers = nullptr;
  std::uint32_t* stressed = nullptr;
  LitmusCounters* counters = nullptr;

  ATOMICHECK_PORTABLE std::uint32_t* cell(std::uint32_t instance, int location) const {
    const std::uint32_t count = setting.instances();
    return cells +
           (location * count + setting.addresses[location](instance, count)) * setting.stride;
  }
};

}  // namespace atomicheck::detail
