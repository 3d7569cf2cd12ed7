// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Finds an atomic load and a later atomic write of one cell that are wrong if another actor comes
// between them.

#include "race/rules/atomics.hpp"

namespace atomicheck::race {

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
