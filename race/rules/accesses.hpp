// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Holds each access of a kernel against the earlier ones to its cells, and records it.

#include <cstddef>

#include "race/memory/record.hpp"
#include "race/rules/atomics.hpp"

namespace atomicheck::race {

void check_read(Address address, std::size_t size, Address code);
void check_write(Address address, std::size_t size, Address code);
void check_atomic(const Atomic& atomic);

// The code is outside any vector range and any single, in a team that has several lanes.
bool is_run_by_every_lane();

// A hook runs before its store, so the value is known only later. This judges the last store, and
// must run before the next write and the next step.
void judge_last_store();
inline bool has_unjudged_store = false;
inline void finish_last_store() {
  if (has_unjudged_store) judge_last_store();
}

// --- lane_locals.cpp

void begin_lane_loop();
void end_lane_loop();

void note_local_write(Address address, std::size_t size, Address code);
void check_local_read(Address address, std::size_t size, Address code);

void forget_lane_locals(int thread);
void forget_all_lane_locals();

}  // namespace atomicheck::race
