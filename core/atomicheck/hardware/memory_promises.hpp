// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What the vendors promise of an atomic, by architecture, kind of memory, link, scope and
// operation.

#include <cstdint>
#include <string>

#include "atomicheck/hardware/memory.hpp"
#include "atomicheck/model/ordering.hpp"
#include "atomicheck/model/type_model.hpp"

namespace atomicheck::detail {

// The instruction that a compiler may choose for a call. Hardware treats each kind in its own way.
enum class AtomicInstruction : std::uint8_t {
  none,  // plain accesses, under a lock in the device's own memory
  swap,  // exchange, compare-exchange, and whatever is made of them
  integer_add,
  other_integer,
  half_add,
  bhalf_add,
  float_add,
  double_add,
  float_min_max,
  double_min_max,
};

// `subject` is its name in check ids.
AtomicInstruction instruction_for(const std::string& subject, const TypeModel& type, Op op);

struct MemoryAccess {
  std::string architecture;  // AMD's target; empty for other vendors
  Memory memory = Memory::own;
  Link link = Link::local;
  Scope scope = Scope::device;  // node, if the other end of the link updates the cell too
  AtomicInstruction instruction = AtomicInstruction::swap;
};

struct MemoryPromise {
  enum class Is : std::uint8_t {
    atomic,
    device_scope,  // right among the threads of one device only
    no_operation,
    unknown,
    unshared,  // the two sides may not touch the memory at once, so nothing can be tried
  };

  Is is;
  const char* reason;  // for the user, with a way out
  const char* source;
};

const MemoryPromise& promise_of(const MemoryAccess& access);

}  // namespace atomicheck::detail
