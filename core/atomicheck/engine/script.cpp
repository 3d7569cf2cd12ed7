// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/engine/script.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <set>

namespace atomicheck::detail {

void write_value_bytes(const TypeModel& type, const Value& value, std::byte* to) {
  const auto* mask = reinterpret_cast<const std::byte*>(type.value_bits.words);
  for (int i = 0; i < type.size; ++i)
    to[i] = (value.bytes(type.size)[i] & mask[i]) | (to[i] & ~mask[i]);
}

Script::Script(const TypeModel& model, int thread_count, int steps_each, std::size_t table_size)
    : type(&model),
      threads(thread_count),
      steps_per_thread(steps_each),
      steps(table_size == 0 ? step_count() : table_size),
      operands(model.size, steps.size()),
      expected(model.size, steps.size()) {}

std::uint32_t Script::add_cell(const Value& first, int stride) {
  assert(stride >= type->size);
  const auto offset = static_cast<std::uint32_t>(image.size());
  image.resize(image.size() + stride, guard_byte);
  write_value_bytes(*type, first, &image[offset]);
  cells.push_back(offset);
  return offset;
}

std::uint32_t Script::set_step(int thread, int position, std::uint32_t cell,
                               const Invocation& invocation) {
  const auto index = static_cast<std::uint32_t>(thread * steps_per_thread + position);
  ScriptCall& step = steps.at(index);
  step.cell = cell;
  step.call = invocation.call;
  step.idle = false;
  operands.set(index, invocation.operand);
  expected.set(index, invocation.expected);
  return index;
}

void Script::set_barrier(std::uint32_t step, std::uint16_t barrier, int participants) {
  steps[step].barrier = barrier;
  steps[step].participants = static_cast<std::uint16_t>(participants);
}

Expectation Script::allow(std::span<const std::uint64_t> sums) {
  Expectation expectation;
  expectation.first_allowed = static_cast<std::uint32_t>(allowed.size());
  expectation.allowed = static_cast<std::uint32_t>(sums.size());
  allowed.insert(allowed.end(), sums.begin(), sums.end());
  std::sort(allowed.end() - static_cast<std::ptrdiff_t>(sums.size()), allowed.end());
  return expectation;
}

void Script::add_expectation(std::uint32_t cell, std::span<const std::uint32_t> recorded,
                             Expectation allowing) {
  allowing.cell = cell;
  allowing.first_member = static_cast<std::uint32_t>(members.size());
  allowing.members = static_cast<std::uint32_t>(recorded.size());
  members.insert(members.end(), recorded.begin(), recorded.end());
  expectations.push_back(allowing);
}

void Script::expect_final(std::uint32_t cell, const Value& value) {
  add_expectation(cell, std::array{cell | Expectation::final_value},
                  allow(std::array{type->digest(value)}));
}

bool Script::mixes_operations() const {
  std::set<Op> operations;
  for (const ScriptCall& step : steps) {
    if (!step.idle) operations.insert(step.call.op);
  }
  return operations.size() > 1;
}

std::uint64_t Script::calls() const {
  const auto busy = std::count_if(steps.begin(), steps.end(), [](ScriptCall s) { return !s.idle; });
  return step_count() * static_cast<std::uint64_t>(busy) / steps.size();
}

}  // namespace atomicheck::detail
