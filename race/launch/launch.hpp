// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What every launch does before and after its actors run, and the kernels seen so far.

#include <exception>
#include <map>
#include <memory>
#include <string>
#include <utility>

#include "race/launch/state.hpp"
#include "race/order/actors.hpp"

namespace atomicheck::race {

// By label and by the function that runs the functor, which is null if that is not known.
using Kernels = std::map<std::pair<std::string, const void*>, Kernel>;
inline Kernels& kernels = *new Kernels;

inline Build build;

// Kokkos's own launches, which fill and copy Views. They are checked, and not counted.
bool is_kokkos_own(const std::string& label);

class LaunchScope {
 public:
  LaunchScope(const Launch& launch, const void* body);
  ~LaunchScope();
  LaunchScope(const LaunchScope&) = delete;
  LaunchScope& operator=(const LaunchScope&) = delete;

  // Before the actors run, also in a trial.
  static void start(const TeamShape& shape);

 private:
  std::lock_guard<std::recursive_mutex> lock_;
  Mode former_;
  int exceptions_ = std::uncaught_exceptions();
};

// Calls the application's code, whose accesses are then checked.
template <class Call>
[[gnu::always_inline]] inline void call_checked(const Call& call) {
  mode = Mode::kernel;
  call();
  mode = Mode::paused;
}

// After each iteration and each team.
void end_actor();

// For a launch from inside a kernel. It is zeroed, and starts afresh for whoever gets it next.
using OwnMemory = std::unique_ptr<void, void (*)(void*)>;
OwnMemory own_memory(std::size_t size);

// --- range.cpp

// As the functor sees it, such as "17" or "(1, 2)".
std::string iteration_name(std::int64_t iteration);

// For an iteration that waits. Returns false if there is no other left to run.
bool run_another_iteration();

// --- team.cpp

// Runs every team whose rank is a multiple of `stride`. `reversed` turns round the order of the
// teams, of the threads, and of the joins. The joined value is left at the start of the arena's
// values.
void run_teams(const TeamLaunch& launch, const TeamShape& shape, bool reversed, int stride = 1);

// --- tokens.cpp

// An OpenMP thread's number. The running thread holds it until its iteration or team ends.
int thread_number(int threads);

inline bool holds_thread_numbers = false;
void release_thread_numbers();
void free_all_tokens();

}  // namespace atomicheck::race
