// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The start and the end of the checked process, however it ends.

namespace atomicheck::race {

// Tells of new findings, keeps them in the results file, and now and then says how far the run is.
void report_progress();
// Does so once a second, and otherwise only reads the clock.
void report_progress_of_long_launch();

// For a kernel that would never end.
[[noreturn]] void stop_application();

}  // namespace atomicheck::race
