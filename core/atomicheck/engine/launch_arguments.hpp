// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What untemplated code hands to the kernels. Every pointer is into memory that the space can read.

#include <cstddef>
#include <cstdint>

#include "atomicheck/engine/script.hpp"
#include "atomicheck/subject/api_call.hpp"

namespace atomicheck::detail {

// What a launch reduces over its threads.
struct Tally {
  std::uint64_t digests = 0;
  std::uint64_t count = 0;            // of wrong results, or of threads that gave up at a barrier
  std::uint64_t multiprocessors = 0;  // a bit for each that ran a thread

  ATOMICHECK_PORTABLE Tally& operator+=(const Tally& other) {
    digests += other.digests;
    count += other.count;
    multiprocessors |= other.multiprocessors;
    return *this;
  }
};

// One case per thread. Each has a slot of guard bytes with its cell inside.
struct CaseTable {
  Call call{};
  SubjectParameters subject;
  int cases = 0;
  int slot_size = 0;
  int cell_offset = 0;
  std::byte* slots = nullptr;
  const void* operands = nullptr;
  const void* expected = nullptr;
  const void* want_stored = nullptr;
  const void* want_returned = nullptr;
  void* returned = nullptr;
};

// The nested policy by which a team deals out its threads of a script.
enum class Nesting : std::uint8_t {
  thread_vector_range,
  team_thread_range,
  team_vector_range,
  team_md_range
};

struct Teams {
  static constexpr int no_scratch = -1;

  int size = 0;
  int vector_length = 1;  // each lane is a thread of the script
  int scratch_level = no_scratch;
  Nesting nesting = Nesting::thread_vector_range;

  ATOMICHECK_PORTABLE int width() const { return size * vector_length; }
  ATOMICHECK_PORTABLE bool use_scratch() const { return scratch_level != no_scratch; }
};

// Few threads with many steps, so that neither side is done before the other starts.
inline constexpr int most_threads_on_two_sides = 8;
inline constexpr int device_tile_threads = 64;  // of a multidimensional range
inline constexpr int largest_block = 1024;
inline constexpr int words_per_barrier = 16;  // a cache line each

// Holds back a side that would otherwise be done before the other has begun.
struct Pause {
  int host_turns = 0;
  int device_loads = 0;
};

// One launch of a script.
struct LaunchArguments {
  int threads = 0;
  int steps_per_thread = 0;
  std::uint32_t table_size = 0;
  const ScriptCall* steps = nullptr;
  const void* operands = nullptr;
  const void* expected = nullptr;
  void* returned = nullptr;  // null: not recorded
  std::byte* cells = nullptr;
  const std::byte* first_cells = nullptr;  // as they were before the launch
  std::size_t image_size = 0;
  std::uint32_t* barriers = nullptr;
  const ValueBits* balanced_bits = nullptr;  // null: the oracle is not the balance
  SubjectParameters subject;
  bool lockstep = false;  // see backend/cuda.hpp
  bool has_two_sides = false;
  NegativeControl control = NegativeControl::none;
  Teams teams;
  // These spread a small range over a device: only the first `threads_per_block` of every
  // `block_distance` indices take part. With 0 threads, all do.
  int threads_per_block = 0;
  int block_distance = largest_block;
  Pause pause;               // before each step
  Tally* tallies = nullptr;  // one per thread, for launches that cannot reduce
  std::uint64_t nonce = 0;   // varies the timing from launch to launch
};

}  // namespace atomicheck::detail
