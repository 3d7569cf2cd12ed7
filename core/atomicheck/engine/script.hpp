// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "atomicheck/model/type_model.hpp"

namespace atomicheck::detail {

// Fills what lies between cells, and their padding. Has ones and zeros, so that any write shows.
inline constexpr std::byte guard_byte{0xa5};
inline constexpr int cache_line = 128;

// Values of one type, packed as an array of that type is.
class Values {
 public:
  Values(int value_size, std::size_t count) : size_(value_size), bytes_(count * size_) {}

  Value operator[](std::size_t index) const { return Value::at(&bytes_[index * size_], size_); }
  void set(std::size_t index, const Value& value) {
    std::memcpy(&bytes_[index * size_], value.bytes(size_), size_);
  }
  std::span<std::byte> bytes() { return bytes_; }
  std::span<const std::byte> bytes() const { return bytes_; }

 private:
  std::size_t size_;
  std::vector<std::byte> bytes_;
};

// Writes the value, and leaves the padding as it was.
void write_value_bytes(const TypeModel& type, const Value& value, std::byte* to);

// A call with its arguments.
struct Invocation {
  Call call{};
  Value operand;
  Value expected;
};

struct ScriptCall {
  std::uint32_t cell = 0;  // offset in the image
  // Host threads drift apart, so `participants` of them meet at this barrier before the step. 0: no
  // barrier.
  std::uint16_t barrier = 0;
  std::uint16_t participants = 0;
  Call call{};
  bool idle = true;
  bool spared = false;  // a negative control leaves this step to the subject
};

// Says that the digests of some recorded values add up to one of a few allowed sums.
struct Expectation {
  static constexpr std::uint32_t final_value = 1U << 31;  // marks a member as a cell, not a step

  std::uint32_t cell = 0;
  std::uint32_t first_member = 0;
  std::uint32_t members = 0;
  std::uint32_t first_allowed = 0;
  std::uint32_t allowed = 0;  // how many, in ascending order
};

enum class Oracle : std::uint8_t {
  linearizations,  // some interleaving of the calls on a cell explains all that they returned and
                   // left
  total,           // the operands commute, so the final value is known
  multiset,        // every call is the same, so the returned values are known but for their order
  written,         // every value seen is one that was written whole
  balance,         // old values and the last one equal new values and the first one
};

// A deliberately wrong stand-in for the subject, which shows that the oracle can catch one.
enum class NegativeControl : std::uint8_t {
  none,
  racy,     // reads, computes and writes back
  split,    // the same, half of the value at a time
  widened,  // the same, with the rest of the cell's word
};

// All that the threads of one launch do, and what may come of it.
struct Script {
  Script(const TypeModel& model, int thread_count, int steps_each, std::size_t table_size = 0);

  std::uint32_t add_cell(const Value& first, int stride);
  std::uint32_t set_step(int thread, int position, std::uint32_t cell,
                         const Invocation& invocation);
  std::uint16_t new_barrier() { return barriers++; }
  void set_barrier(std::uint32_t step, std::uint16_t barrier, int participants);
  // Returns where the sums went, for `add_expectation`.
  Expectation allow(std::span<const std::uint64_t> sums);
  void add_expectation(std::uint32_t cell, std::span<const std::uint32_t> recorded,
                       Expectation allowing);
  void expect_final(std::uint32_t cell, const Value& value);

  Invocation invocation(std::size_t step) const {
    return {steps[step].call, operands[step], expected[step]};
  }
  Value first(std::uint32_t cell) const { return Value::at(&image[cell], type->size); }
  std::uint64_t step_count() const { return std::uint64_t{1} * threads * steps_per_thread; }
  // A large launch goes round a short table many times, and so has nowhere to record its history.
  bool is_recorded() const { return step_count() == steps.size(); }
  std::uint64_t calls() const;
  bool mixes_operations() const;

  const TypeModel* type;
  std::string title;
  Oracle oracle = Oracle::linearizations;
  NegativeControl control = NegativeControl::racy;
  bool on_fixed_cell = false;
  int threads;
  int steps_per_thread;
  std::uint16_t barriers = 0;

  std::vector<ScriptCall> steps;  // thread by thread
  Values operands;
  Values expected;
  std::vector<std::byte> image;  // the cells before the launch
  std::vector<std::uint32_t> cells;
  std::vector<Expectation> expectations;
  std::vector<std::uint32_t> members;
  std::vector<std::uint64_t> allowed;
};

// What one launch of a script returned and left.
struct Recording {
  Values returned;
  std::vector<std::byte> image;
};

}  // namespace atomicheck::detail
