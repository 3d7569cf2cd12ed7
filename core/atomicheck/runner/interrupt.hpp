// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

namespace atomicheck::detail {

// From now on SIGINT, SIGTERM and SIGHUP only ask the run to stop, so that it can save its results.
void catch_interrupts();

// The same, for a process that runs kernels itself. One may hang, so it ends a few seconds later.
void catch_interrupts_briefly();

// For a worker: Ctrl-C reaches the whole process group, and must not look like a crash.
void ignore_interrupts();

// The signal that has come, or 0.
int interruption();

// As shells report a signal.
inline int exit_code_of_interruption() { return 128 + interruption(); }

}  // namespace atomicheck::detail
