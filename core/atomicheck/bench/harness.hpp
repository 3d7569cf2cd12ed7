// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Runs rows through Google Benchmark.

#include "atomicheck/bench/options.hpp"
#include "atomicheck/bench/row.hpp"
#include "atomicheck/results/environment.hpp"
#include "atomicheck/results/report.hpp"

namespace atomicheck::detail::bench {

// Hands Google Benchmark its flags, after our defaults. Throws an InputError for one that it
// refuses.
void start_google_benchmark(const BenchOptions& options);

// Those that the filter selects; with no filter, the default ones or all.
Rows select_rows(Rows rows, const BenchOptions& options);

// Prints those that there are, and returns the exit code for them.
ExitCode report_wrong_results(const Measurements& measurements);

// Times the rows, prints the summary, writes the file and returns the exit code.
int measure(const Rows& rows, const BenchOptions& options, const Environment& environment);

}  // namespace atomicheck::detail::bench
