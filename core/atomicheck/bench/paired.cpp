// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/bench/paired.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "atomicheck/bench/bench_file.hpp"
#include "atomicheck/bench/harness.hpp"
#include "atomicheck/bench/server.hpp"
#include "atomicheck/output/json.hpp"
#include "atomicheck/results/paired.hpp"
#include "atomicheck/results/report.hpp"
#include "atomicheck/runner/spin_time.hpp"
#include "atomicheck/support/files.hpp"
#include "atomicheck/support/input_error.hpp"
#include "atomicheck/support/own_files.hpp"

namespace atomicheck::detail::bench {
namespace {

constexpr int pairs_in_a_round = 5;
// A pair in which a thread waited for its core is timed again, so often in a round.
constexpr int most_discarded_pairs = 10;

class PairedRun {
 public:
  explicit PairedRun(const BenchOptions& options) : options_(options) {}

  // Each round has new processes, since where its memory lies can make one slower for good.
  void time_rounds() {
    for (int round = 0; round < paired_rounds && (round == 0 || !open_.empty()); ++round) {
      Server own(own_program(), own_command());
      Names command = options_.words;
      command.front() = options_.against;
      Server baseline(options_.against, command);
      round == 0 ? begin(own, baseline)
                 : fmt::print(stderr, "Rows that look slower are timed again: {}\n", open_.size());
      for (const std::string& row : open_) time_row(row, round, own, baseline);
      std::erase_if(open_, [&](const std::string& row) {
        return !rows_.at(row).error.empty() || !needs_another_round(rows_.at(row));
      });
    }
  }

  std::string file_text() const {
    Json context{{checksum_key, blank_checksum}, {"executable", options_.words.front()}};
    context.update(Json(context_of(environment_, "")));
    context["atomicheck_baseline_environment"] = text_of(baseline_environment_);
    context["atomicheck_lost_rows"] = text_of(Json(lost_rows_));
    return text_of(Json{{"context", context}, {"benchmarks", repetitions_}}) + '\n';
  }

  ExitCode print_summary() const {
    std::vector<double> ratios;
    for (const auto& [name, row] : rows_) {
      if (!row.error.empty() || row.pairs.empty()) continue;
      ratios.push_back(paired_ratio(row));
      if (stays_slower(row)) fmt::print("{:.2f}×  {}\n", ratios.back(), name);
    }
    fmt::print(
        "The median of {} rows is at {:.2f}× the other build. Those above were slower in nearly "
        "every round; atomicheck-gate judges them.\n",
        ratios.size(), median(ratios));
    return report_wrong_results(rows_);
  }

 private:
  void begin(const Server& own, const Server& baseline) {
    environment_ = own.environment();
    baseline_environment_ = baseline.environment();
    if (environment_.threads != baseline_environment_.threads)
      throw InputError("--against: the two builds differ in their backends or their threads");
    for (const auto& [name, row] : own.rows()) open_.push_back(name);
    for (const auto& [name, row] : baseline.rows()) {
      if (!own.rows().contains(name)) lost_rows_.push_back(name);
    }
    fmt::print(stderr, "Kokkos {} against {} on {}{}: {} rows\n", environment_.kokkos_version,
               baseline_environment_.kokkos_version, environment_.cpu,
               environment_.gpu.empty() ? "" : " and " + environment_.gpu, open_.size());
  }

  void time_row(const std::string& name, int round, Server& own, Server& baseline) {
    const Server::ServedRow& row = own.rows().at(name);
    Repetition now = own.repeat(name, 0);
    if (!now.right || !baseline.rows().contains(name)) return record(name, row, now, round, 0);
    // Both get launches of one size, since some rates depend on it.
    const std::int64_t items =
        std::min(now.items_per_launch, baseline.repeat(name, 0).items_per_launch);
    for (int pairs = 0, discarded = 0; pairs < pairs_in_a_round;) {
      const bool own_goes_first = (pairs + discarded + round) % 2 == 0;
      if (own_goes_first) now = own.repeat(name, items);
      const Repetition before = baseline.repeat(name, items);
      if (!own_goes_first) now = own.repeat(name, items);
      // A wrong result has no speed.
      if (!before.right) fmt::print(stderr, "The other build gives a wrong result in {}\n", name);
      if (!now.right || !before.right) return record(name, row, now, round, 0);
      now.disturbed |= before.disturbed;
      if (now.disturbed && ++discarded <= most_discarded_pairs) continue;
      record(name, row, now, round, before.rate(row.item_bytes));
      ++pairs;
    }
  }

  // As Google Benchmark writes a repetition, with the other build's rate unless that is 0.
  void record(const std::string& name, const Server::ServedRow& row, const Repetition& repetition,
              int round, double baseline_rate) {
    const double rate = repetition.rate(row.item_bytes);
    Json& item = repetitions_.emplace_back(
        Json{{"name", name},
             {"run_name", name},
             {"run_type", "iteration"},
             {"iterations", 1},
             {"real_time", repetition.time.count()},
             {"time_unit", "s"},
             {row.item_bytes == 0 ? "items_per_second" : "bytes_per_second", rate},
             {"items_per_launch", repetition.items_per_launch},
             {"seconds_per_meeting", repetition.barrier_seconds},
             {"disturbed", repetition.disturbed ? 1 : 0},
             {"label", row.peer}});
    Measurement& measurement = rows_[name];
    if (!repetition.right) {
      measurement.error = "the result is wrong";
      item.update({{"error_occurred", true}, {"error_message", measurement.error}});
    } else if (baseline_rate > 0) {
      measurement.pairs.push_back({round, rate, baseline_rate});
      item.update({{"round", round}, {"baseline_per_second", baseline_rate}});
    }
  }

  const BenchOptions& options_;
  Environment environment_;
  Environment baseline_environment_;
  Names open_;  // the rows of the next round
  Names lost_rows_;
  Measurements rows_;
  Json repetitions_ = Json::array();
};

}  // namespace

int time_in_turns(const BenchOptions& options, const Environment& environment) {
  if (!options.output.empty()) {
    require_replaceable(options.output, benchmarks_kind());
    // Proves that the path can be written, and leaves a valid file if this run is killed.
    if (!is_stream(options.output))
      replace_output(options.output, file_without_rows(environment, incomplete_run));
  }
  PairedRun run(options);
  run.time_rounds();
  const ExitCode code = run.print_summary();
  if (!options.output.empty()) write_output(options.output, run.file_text());
  return code;
}

}  // namespace atomicheck::detail::bench
