// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Numbers that an actor holds for a time: those of a UniqueToken, and that of an OpenMP thread.
// Holders of one number are ordered, and the numbers are given out in turn.

namespace atomicheck::race {

// The running thread holds it until its iteration or team ends.
int thread_number(int threads);

inline bool holds_thread_numbers = false;
void release_thread_numbers();
void free_all_tokens();

}  // namespace atomicheck::race
