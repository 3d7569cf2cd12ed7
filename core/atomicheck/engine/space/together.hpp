// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// On a busy machine, a host's threads run at the same time for only a part of it. Races count only
// that part, and keep their threads on different cores.

#include <sched.h>
#include <sys/types.h>

#include <functional>
#include <vector>

#include "atomicheck/engine/effort.hpp"

namespace atomicheck::detail {

// Linux's ids of the threads of an execution space, the calling one first.
using ThreadIds = std::vector<pid_t>;

// While one lives, time_together() stands still when one of these threads waits for a core. If they
// wait much, each is bound to a core of its own until this ends.
class RunTogether {
 public:
  // The clock is never slower than the wall's by more than `slowdown_limit`, so every wait ends.
  RunTogether(const ThreadIds& ids, double slowdown_limit);
  RunTogether(const RunTogether&) = delete;
  RunTogether& operator=(const RunTogether&) = delete;
  ~RunTogether();

  // Whether most of the clock's time has passed only because of that bound.
  bool was_cut_short() const { return 2 * granted_ > time_together() - start_; }

 private:
  friend Clock::time_point time_together();
  friend void run_side_by_side(int count, const std::function<void(int)>& body);

  struct Thread {
    pid_t id;
    int schedstat;
    Seconds delay;
  };

  void account(Clock::time_point now);
  void bind();
  void unbind();

  std::vector<Thread> threads_;
  double least_share_;
  cpu_set_t cores_;
  bool is_bound_ = false;
  Clock::time_point start_;
  Clock::time_point last_account_;
  Seconds delay_of_new_threads_{};  // since then
  Seconds granted_{};
};

// Calls body(0) on this thread, and body(1) ... body(count - 1) on a new one each. A new thread can
// take longer to reach a core than a whole race lasts, so they first wait for each other.
void run_side_by_side(int count, const std::function<void(int)>& body);

}  // namespace atomicheck::detail
