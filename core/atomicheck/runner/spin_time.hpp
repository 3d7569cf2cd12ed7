// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// An OpenMP thread spins for milliseconds while it waits for another. Where other processes want
// the core, it so uses up its own turn, and the two keep missing each other. One that soon sleeps
// is woken by the other, and they run together five times as much.

#include <string>
#include <vector>

namespace atomicheck::detail {

// Sets the environment for that, unless the user has chosen how threads wait. Returns whether it
// did.
bool shorten_spin_time();

// The words that started this process, with those of a loader before them.
std::vector<std::string> own_command();

// Replaces this process, on all its cores, and returns only if that fails. GCC's runtime reads its
// settings when it is loaded, so only a new start changes them.
void start_anew(const std::string& program, const std::vector<std::string>& command);

// By its real name, which a process list then still shows.
std::string own_program();

}  // namespace atomicheck::detail
