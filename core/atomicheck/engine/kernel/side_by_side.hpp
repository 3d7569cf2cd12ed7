// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <atomic>
#include <chrono>
#include <thread>
#include <vector>

#include "atomicheck/engine/space/affinity.hpp"

namespace atomicheck::detail {

// Calls body(0) ... body(count - 1) on a thread each. A new thread can take longer to reach a core
// than a whole race lasts, so they first wait for each other, though not for ever.
template <class Body>
void run_side_by_side(int count, const Body& body) {
  std::atomic<int> running = 0;
  const auto give_up = std::chrono::steady_clock::now() + std::chrono::milliseconds(10);
  const auto start_together = [&](int index) {
    if (index != 0) unbind_this_thread();
    ++running;
    while (running < count && std::chrono::steady_clock::now() < give_up) {
    }
    body(index);
  };
  std::vector<std::thread> threads;
  for (int index = 1; index < count; ++index) threads.emplace_back(start_together, index);
  start_together(0);
  for (std::thread& thread : threads) thread.join();
}

}  // namespace atomicheck::detail
