// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstdint>
#include <cstring>

#include "atomicheck/support/mappings.hpp"

namespace atomicheck::race {

using Address = std::uintptr_t;
using detail::pointer_to;

// Of up to 8 bytes.
inline std::uint64_t bits_at(Address address, std::size_t size) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, pointer_to(address), size);
  return bits;
}

// The run is cut into steps, each of one actor, which are numbered as they start.
using Step = std::uint64_t;

// An instruction together with the calls that led to it.
using SiteId = std::uint32_t;
inline constexpr int site_bits = 20;
inline constexpr SiteId no_site = 0;

enum class AccessKind : std::uint8_t { read, write, atomic_read, atomic_write };

// One access to a cell. The step is in the highest bits, so records compare as their steps do.
class Record {
 public:
  enum Flag : std::uint8_t {
    // It also stands for another access, by an actor of the same team that is unordered with it.
    several = 1,
    // A read that follows a write of the same launch.
    after_write = 2,
    // A write by each thread of the team up to this one, all of one value.
    by_all_threads = 4,
    // A write, after which the cell has had several values in this iteration or team.
    varied = 8
  };

  Record() = default;
  constexpr Record(Step step, SiteId site, unsigned flags)
      : bits_(step << step_shift | std::uint64_t{site} << flag_bits | flags) {}

  Step step() const { return bits_ >> step_shift; }
  SiteId site() const { return bits_ >> flag_bits & ((1U << site_bits) - 1); }
  unsigned flags() const { return bits_ & ((1U << flag_bits) - 1); }
  bool has(Flag flag) const { return (bits_ & flag) != 0; }
  void set(Flag flag) { bits_ |= flag; }
  void clear(Flag flag) { bits_ &= ~std::uint64_t{flag}; }

 private:
  static constexpr int flag_bits = 4;
  static constexpr int step_shift = site_bits + flag_bits;

  std::uint64_t bits_ = 0;
};

}  // namespace atomicheck::race
