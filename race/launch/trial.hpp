// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Runs part of a launch in another way, in a child process, and tells what that wrote. The child
// has no files and cannot write shared memory, so the application never notices.

#include <array>
#include <bitset>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>

#include "atomicheck/support/child_process.hpp"
#include "race/memory/shadow.hpp"

namespace atomicheck::race::trial {

struct Write {
  Address address = 0;
  std::uint64_t bits = 0;
  std::size_t size = 0;
};

// A page as the child left it.
struct WrittenPage {
  Address start = 0;
  bool was_read_back = false;  // any of its written cells
  std::bitset<page_size> is_written;
  std::bitset<page_size> starts_cell;
  std::array<unsigned char, page_size> bytes{};

  std::uint64_t bits_of(const Write& cell) const;
};

struct Summary {
  bool has_ended = false;  // and did not crash, hang or fail to start
  bool made_arbitrary_choice = false;
  bool asked_for_rank = false;
  double seconds = 0;
  // Of the numbers that it summed, taken as float and as double.
  double largest_float = 0;
  double largest_double = 0;
};

struct Outcome : Summary {
  std::map<Address, WrittenPage> pages;
};

// Like fork(): it returns nothing in the child, which goes on until finish(). A child that takes
// far longer than the one of `like` is stopped.
std::optional<Outcome> start(const Outcome* like = nullptr);
[[noreturn]] void finish();

// For a child, which can then change neither files nor shared memory.
void cut_off(const detail::ChildProcess& process);

inline bool is_child = false;
inline bool ends_with_actor = false;
// The bytes at the start of the arena's values that count as written.
inline std::size_t values_size = 0;

void record_magnitudes(const void* value, std::size_t size);
inline void note_magnitudes(const void* value, std::size_t size) {
  if (is_child && value != nullptr) record_magnitudes(value, size);
}

// The number, if the bits are those of an ordinary floating one, which those of integers seldom
// are.
std::optional<double> as_floating(std::uint64_t bits, std::size_t size);

struct Comparison {
  Write cell;  // as the first outcome has it
  std::uint64_t other;
  bool is_work_space;  // only the first wrote it, and read back from its page
};
// For each cell that either wrote, until `visit` returns true, which this then does too.
bool any_cell(const Outcome& first, const Outcome& second,
              const std::function<bool(const Comparison&)>& visit);

}  // namespace atomicheck::race::trial
