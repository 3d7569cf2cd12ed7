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

}  // namespace atomicheck::race
