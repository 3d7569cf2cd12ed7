// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Runs a launch's threads in turn on the calling thread, on stacks of the arena.

#include <functional>

namespace atomicheck::race::fibers {

// Starts with `first`, and returns when one of them calls finish() or throws, which is passed on.
// `body` gets the rank, and must not return.
void run(int count, int first, const std::function<void(int)>& body);

void switch_to(int rank);
[[noreturn]] void finish();

}  // namespace atomicheck::race::fibers
