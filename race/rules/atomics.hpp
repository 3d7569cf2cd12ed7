// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Takes each atomic of a kernel to the rules that concern it.

#include <cstddef>
#include <cstdint>

#include "atomicheck/race_check/runtime.hpp"
#include "race/memory/record.hpp"

namespace atomicheck::race {

enum class AtomicKind : std::uint8_t {
  load,
  store,
  exchange,
  compare_exchange,
  fetch,             // an update that returns a value
  accumulate,        // one that returns nothing
  idempotent_update  // one that returns nothing, and that may be repeated: a minimum, or a mask
};

inline AccessKind access_of(AtomicKind kind) {
  return kind == AtomicKind::load ? AccessKind::atomic_read : AccessKind::atomic_write;
}

inline bool returns_value(AtomicKind kind) {
  return kind != AtomicKind::store && kind <= AtomicKind::fetch;
}

struct Atomic {
  Address address = 0;
  std::size_t size = 0;
  SiteId site = 0;
  AtomicKind kind = AtomicKind::load;
  Order order = relaxed;
  std::uint64_t before = 0;  // the cell's bits, or a hash of them if there are more
};

// As begin_atomic(), for the call that returns to `code`.
bool begin_atomic_at(Address code, const volatile void* cell, std::size_t size, const char* name,
                     Order order, Number number);

// --- waits.cpp

// For a read that a loop may repeat until the cell changes.
void note_poll(Address address, std::size_t size, SiteId site);

// --- check_then_act.cpp

// Before an atomic load.
void note_check(const Atomic& load);
// After each atomic.
void end_stale_load();
// After an atomic that writes.
void note_act(const Atomic& act, bool has_changed);

inline bool actor_has_checks = false;
void judge_checks_of_actor();
inline void end_checks_of_actor() {
  if (actor_has_checks) judge_checks_of_actor();
}
void forget_checks_and_acts();

}  // namespace atomicheck::race
