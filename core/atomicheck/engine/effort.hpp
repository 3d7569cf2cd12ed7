// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// How hard a check tries. Every time and count of the suite's checks is set or scaled here.

#include <chrono>
#include <cstdint>
#include <functional>

namespace atomicheck::detail {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

// A clock that stands still while the threads of a race wait for their cores: see RunTogether.
Clock::time_point time_together();
Seconds time_apart();  // how long it has stood still so far

// Races get time, not a count: atomics differ in speed by a factor of 10^5.
struct Effort {
  int random_cases = 0;
  Seconds race_time{};
  Seconds evidence_timeout{};  // how much longer a race goes on while it lacks evidence
  int evidence = 0;            // how often the negative control must be caught
  bool every_trial = true;
  Seconds litmus_time{};
  bool byte_pairs = false;  // every pair of 8-bit values
  bool tripwires = false;   // their signals would disturb an application or a debugger
  std::uint64_t excluded_operations = 0;       // a bit for each Op that races must do without
  bool is_retry = false;                       // of a check that was inconclusive
  Clock::time_point (*now)() = time_together;  // tests put in their own
  const std::function<void()>* on_progress = nullptr;

  // Tells a slow check from one that hangs.
  void report_progress() const {
    if (on_progress != nullptr) (*on_progress)();
  }
};

inline constexpr Effort smoke_effort{32, Seconds(0), Seconds(0.02), 3, false, Seconds(0.004)};
inline constexpr Effort release_effort{2000, Seconds(0.012), Seconds(0.5), 50,
                                       true, Seconds(0.12),  true};
inline constexpr Effort soak_effort{20000, Seconds(0.12), Seconds(2), 500,
                                    true,  Seconds(1.2),  true};
// check_type runs inside an application's own tests.
inline constexpr Effort user_type_effort{500, Seconds(0.012), Seconds(0.15), 50, true, Seconds(0)};

// A race on a busy host waits for its threads until it has taken so many times its own time.
inline constexpr double most_slowdown = 50;

// A run comes back to its inconclusive checks so often, for so long in all. Each then waits at
// least as long for evidence as at the release tier.
inline constexpr int most_retries = 3;
inline constexpr Seconds retry_time{120};

// A GPU's launch can outlast the whole evidence_timeout, on an emulator or in a debug build. So a
// race there also goes on until so many rounds in a row have brought no evidence.
inline constexpr int gpu_rounds_without_evidence = 100;

// The lanes of a warp hit every window of a call that they all make. That of a load or a store, or
// of a tear, takes another warp, and is far shorter than the control's. So on a GPU those races
// also make as many calls as this rate gives in their time, which one slow launch could use up.
inline constexpr double least_gpu_calls_per_second = 1e7;

// Kinds of check that need more or less than a plain race does.
enum class Workload : std::uint8_t {
  one_of_many,  // one call under one of many conditions
  tearing,      // tears are far rarer than lost updates, which come in bursts
  volume,       // a few huge launches, each of which catches its control at most once
  litmus,       // passes once its threads have all run at once; its control only tells `unexposed`
  host_kernel,  // a whole kernel as an application writes it
  device_kernel,  // the same, where one launch is worth many of a host's
};

Effort scaled(Effort effort, Workload workload);

}  // namespace atomicheck::detail
