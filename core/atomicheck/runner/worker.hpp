// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Kokkos in a child process, where its aborts cannot take the program down.

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "atomicheck/runner/child.hpp"
#include "atomicheck/runner/runtime.hpp"

namespace atomicheck::detail {

// A device's driver can take this long to start or to stop, whatever a check's timeout is.
inline constexpr Seconds startup_time{60};

// Starts Kokkos in a child, which then calls `serve`, and completes the environment. Null if the
// run was interrupted. Throws a MachineError, or an InputError for a flag that Kokkos refuses.
std::unique_ptr<Child> start_worker(const Runtime& runtime, const std::vector<std::string>& flags,
                                    Environment& environment, Seconds timeout,
                                    const std::function<void(Channel&)>& serve);

// Lets it stop Kokkos, and passes on what it says.
void stop_worker(Child& worker);

// Throws what start_worker throws.
void require_kokkos_starts(const Runtime& runtime, const std::vector<std::string>& flags);

// True if the flags ask for Kokkos's help or a tool's, which has then been printed.
bool print_kokkos_help(const Runtime& runtime, const std::vector<std::string>& flags);

// How a worker that has gone ended, and its last words. Throws a MachineError if a limit ended it.
std::string describe_crash(Child& worker);

}  // namespace atomicheck::detail
