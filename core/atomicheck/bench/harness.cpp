// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/bench/harness.hpp"

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <deque>

#include "atomicheck/bench/advice.hpp"
#include "atomicheck/bench/bench_file.hpp"
#include "atomicheck/bench/recommendation.hpp"
#include "atomicheck/bench/recorder.hpp"
#include "atomicheck/bench/server.hpp"
#include "atomicheck/bench/timer.hpp"
#include "atomicheck/pattern/pattern.hpp"
#include "atomicheck/results/missing_locks.hpp"
#include "atomicheck/results/report.hpp"
#include "atomicheck/runner/interrupt.hpp"
#include "atomicheck/runner/output_file.hpp"
#include "atomicheck/support/arguments.hpp"
#include "atomicheck/support/files.hpp"
#include "atomicheck/support/input_error.hpp"
#include "atomicheck/support/own_files.hpp"
#include "atomicheck/support/text.hpp"

namespace atomicheck::detail::bench {
namespace {

// Enough to stand out among a thousand rows, even if only some are from like conditions.
constexpr const char* default_repetitions = "--benchmark_repetitions=21";
// Each row's repetitions then sample the whole run, so that its spread includes the machine's
// drift.
constexpr const char* default_interleaving = "--benchmark_enable_random_interleaving=true";

constexpr const char* launch_counter = "items_per_launch";

void repeat(benchmark::State& state, const Row& row, Timer& timer, Measurement& measurement) {
  for ([[maybe_unused]] const auto iteration : state) {
    if (interruption() != 0) {
      state.SkipWithError("interrupted");
      break;
    }
    const Repetition repetition = timer.repeat();
    if (!repetition.right) {
      measurement.error = "the result is wrong";
      state.SkipWithError(measurement.error.c_str());
      break;
    }
    const std::int64_t amount = repetition.items * std::max(row.item_bytes, 1);
    state.SetIterationTime(repetition.time.count());
    row.item_bytes == 0 ? state.SetItemsProcessed(amount) : state.SetBytesProcessed(amount);
    state.counters[launch_counter] = static_cast<double>(repetition.items_per_launch);
    state.counters["seconds_per_meeting"] = repetition.barrier_seconds;
    state.counters["disturbed"] = repetition.disturbed ? 1 : 0;
    state.SetLabel(measurement.peer);
    measurement.rates.push_back(repetition.rate(row.item_bytes));
  }
}

Measurements time_rows(const Rows& rows, Seconds budget, Recorder& shown, Recorder& saved) {
  Measurements measurements;
  std::deque<Timer> timers;
  for (const Row& row : rows) {
    Measurement& measurement = measurements[row.name.text()] = {row.peer, {}, {}};
    Timer& timer = timers.emplace_back(row, budget);
    benchmark::RegisterBenchmark(
        row.name.text().c_str(),
        [&](benchmark::State& state) { repeat(state, row, timer, measurement); })
        ->Iterations(1)
        ->UseManualTime();
  }
  benchmark::RunSpecifiedBenchmarks(&shown, &saved, "all");
  // What an interruption left out is no wrong result.
  const auto never_ran = [&](const Recorder::Run& run) {
    return !run.counters.contains(launch_counter) &&
           measurements.at(run.run_name.function_name).error.empty();
  };
  shown.drop_if(never_ran);
  saved.drop_if(never_ran);
  return measurements;
}

std::vector<RowName> names_of(const Rows& rows) {
  std::vector<RowName> names;
  for (const Row& row : rows) names.push_back(row.name);
  return names;
}

}  // namespace

ExitCode report_wrong_results(const Measurements& measurements) {
  ExitCode code = exit_pass;
  for (const auto& [name, measurement] : measurements) {
    if (measurement.error.empty()) continue;
    fmt::print(stderr, "FAIL {}: {}\n", name, measurement.error);
    code = exit_fail;
  }
  return code;
}

void start_google_benchmark(const BenchOptions& options) {
  // Google Benchmark keeps a pointer to the program's name.
  static std::vector<std::string> words{"atomicheck-bench", default_repetitions,
                                        default_interleaving};
  words.insert(words.end(), options.benchmark_flags.begin(), options.benchmark_flags.end());
  // It overlooks a failed write, so the file is written here, from what it reports.
  words.emplace_back("--benchmark_out=/dev/null");
  std::vector<char*> arguments = argv_of(words);
  int count = static_cast<int>(words.size());
  benchmark::Initialize(&count, arguments.data(), [] {
    throw InputError("Google Benchmark refuses the value of one of its flags");
  });
  if (count > 1)
    throw InputError(fmt::format("Google Benchmark does not accept '{}'", arguments[1]));
}

Rows select_rows(Rows rows, const BenchOptions& options) {
  const std::string filter = options.filter.value_or(benchmark::GetBenchmarkFilter());
  // Google Benchmark's own flag gives "all" and a leading minus a meaning.
  const bool filters = options.filter || (!filter.empty() && filter != "all");
  const bool excludes = !options.filter && filter.starts_with('-');
  const Pattern pattern(filter.substr(excludes ? 1 : 0),
                        options.filter ? "--filter" : "--benchmark_filter");
  std::erase_if(rows, [&](const Row& row) {
    if (!filters) return !options.all && filter.empty() && !row.by_default;
    return pattern.is_found_in(row.name.text()) == excludes;
  });
  for (const Row& row : rows) row.require();
  return rows;
}

int measure(const Rows& rows, const BenchOptions& options, const Environment& environment) {
  if (rows.empty()) throw std::runtime_error("no row matches the filter");
  if (options.lists_names) {
    for (const Row& row : rows) fmt::print("{}\n", row.name.text());
    return exit_pass;
  }
  if (options.serves) return serve(rows, options.budget, environment);
  const bool writes = !options.output.empty() && !options.list;
  const bool writes_stream = writes && is_stream(options.output);
  OutputFile file(writes && !writes_stream ? options.output : "");
  if (writes) require_replaceable(options.output, benchmarks_kind());
  // Proves that the path can be written, and leaves a valid file if this run is killed.
  file.write(file_without_rows(environment, incomplete_run));

  catch_interrupts_briefly();
  fmt::print(stderr, "Kokkos {} on {}{}: {} rows\n", environment.kokkos_version, environment.cpu,
             environment.gpu.empty() ? "" : " and " + environment.gpu, rows.size());
  if (environment.is_emulated())
    fmt::print(stderr, "These are not the speeds of hardware: {}.\n", environment.emulation_text());
  Recorder shown;
  Recorder saved;
  const Measurements measurements = time_rows(rows, options.budget, shown, saved);

  const bool was_interrupted = interruption() != 0;
  const std::string collision = file.set_aside_if_taken();
  const std::string reason = was_interrupted ? "the run was interrupted" : collision;
  for (const auto& [key, value] : context_of(environment, reason))
    benchmark::AddCustomContext(key, value);
  if (options.prints_summary && !options.list && environment.rank == 0) {
    // The times of a quick run mean nothing.
    const bool is_timed = options.budget > Seconds::zero();
    const std::vector<RowName> names = names_of(rows);
    if (is_timed) std::fputs(summary_text(names, measurements).c_str(), stdout);
    if (is_timed && options.problem && !was_interrupted)
      std::fputs(recommendation(names, measurements).c_str(), stdout);
  }
  if (!options.prints_summary) shown.replay(*benchmark::CreateDefaultDisplayReporter());
  std::fflush(stdout);  // a batch job's log has both streams
  const int code = report_wrong_results(measurements);
  if (code == exit_fail && !environment.space_without_locks.empty())
    fmt::print(stderr, "{}\n", missing_locks::note());
  if (code == exit_pass && options.budget == Seconds::zero() && !options.list && !was_interrupted)
    fmt::print(stderr, "Every result is right.\n");
  benchmark::AddCustomContext(checksum_key, std::string(blank_checksum));
  writes_stream ? write_output(options.output, saved.text(options.output_format))
                : file.write(saved.text(options.output_format));
  benchmark::Shutdown();

  if (!reason.empty()) fmt::print(stderr, "incomplete: {}\n", printable(reason));
  if (was_interrupted) return exit_code_of_interruption();
  return collision.empty() ? code : exit_usage;
}

}  // namespace atomicheck::detail::bench
