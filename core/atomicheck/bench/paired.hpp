// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Two builds are timed in one run, row by row in turns, so that both meet the same machine.

#include "atomicheck/bench/options.hpp"
#include "atomicheck/results/environment.hpp"

namespace atomicheck::detail::bench {

// Times this program against options.against, writes the file and returns the exit code.
int time_in_turns(const BenchOptions& options, const Environment& environment);

}  // namespace atomicheck::detail::bench
