// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What the hooks need to know of the launch that is running.

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>
#include <utility>

#include "atomicheck/race_check/runtime.hpp"
#include "race/memory/sites.hpp"

namespace atomicheck::race {

// What a thread's accesses are held against.
enum class Mode : std::uint8_t {
  idle,
  probe,   // nothing: the first access ends this mode, which shows that its file has hooks
  host,    // work that was launched and not waited for
  kernel,  // the other actors of its launch
  paused   // nothing, within a launch
};
inline constinit thread_local Mode mode = Mode::idle;

// For the checker's own code, whose calls of free() and the like are not the application's.
class Pause {
 public:
  Pause() : former_(std::exchange(mode, mode == Mode::kernel ? Mode::paused : mode)) {}
  ~Pause() { mode = former_; }
  Pause(const Pause&) = delete;
  Pause& operator=(const Pause&) = delete;

 private:
  Mode former_;
};

inline bool is_in_launch() { return mode >= Mode::kernel; }

// Launches of several host threads are checked one after another.
inline std::recursive_mutex& checker_mutex = *new std::recursive_mutex;

// All launches with one label and one functor.
struct Kernel {
  std::string label;
  std::string space;
  SiteId site = no_site;  // of its first launch
  std::size_t launches = 0;
  std::size_t unchecked_launches = 0;
  std::string why_unchecked;
  bool has_teams_of_one = false;
};

struct Running {
  // Accesses in the first part of the arena need no check, nor do reads of the functor.
  Address private_start = 0;
  std::size_t private_size = 0;
  // The same, or 0 while local variables are watched.
  std::size_t private_size_for_reads = 0;
  std::size_t private_size_for_writes = 0;
  Address functor = 0;
  std::size_t unwritten_functor_size = 0;

  const Launch* launch = nullptr;
  const RangeLaunch* range = nullptr;  // null with teams
  Kernel* kernel = nullptr;
  Address host_stack = 0;  // where the launch was called
  std::size_t scratch_size[2] = {};
  bool is_beside_other_instance = false;
  bool made_arbitrary_choice = false;
  bool asked_for_rank = false;
  std::uint64_t writes = 0;
};
inline Running running;

// Set only in the child process of check_kernel. See isolated_launch.cpp.
struct Overrides {
  // These take the next launch.
  void (*range)(const RangeLaunch& launch) = nullptr;
  void (*team)(const TeamLaunch& launch) = nullptr;
  void (*note_write)(Address address, std::size_t size) = nullptr;
  void (*stop)() = nullptr;
};
inline Overrides overrides;
// check_kernel has been called. Its findings are not the process's.
inline bool has_run_isolated = false;

}  // namespace atomicheck::race
