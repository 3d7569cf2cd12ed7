// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/runner/progress.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <limits>
#include <utility>

#include "atomicheck/output/summary.hpp"
#include "atomicheck/support/text.hpp"

namespace atomicheck::detail {
namespace {

constexpr Seconds between_updates{0.1};
// Without --verbose: of the whole output of a failing run, and of the failures as they come.
constexpr int most_lines = 100;
constexpr int most_failure_lines = 36;

std::string details_text(const Entry& entry) {
  const Result& result = entry.result;
  std::string text = fmt::format("{} {}", name_of(result.outcome), entry.spec.id());
  for (const auto& [name, count] : result.evidence) text += fmt::format(" {}={}", name, count);
  text += result.message.empty() ? "\n" : ": " + result.message + '\n';
  for (const auto& [title, histogram] : result.histograms) {
    for (const auto& [outcome, count] : histogram)
      text += fmt::format("  {:8}{:>12}  {}\n", title, count, outcome);
  }
  return text;
}

}  // namespace

Progress::Progress(const Options& options)
    : options_(options),
      prefix_(options.rank.is_alone() ? "" : fmt::format("rank {}: ", options.rank.index)),
      on_terminal_(isatty(STDOUT_FILENO) != 0 && options.rank.is_alone() &&
                   options.rank.local_count == 1) {}

void Progress::begin(const Environment& environment) {
  if (!prefix_.empty()) return;
  print(fmt::format("Kokkos {}, {} {}, {} tier, seed {}\n", environment.kokkos_version,
                    environment.compiler, environment.compiler_version, environment.tier,
                    environment.seed));
  std::string machine = environment.cpu;
  if (!environment.gpu.empty()) machine += ", " + environment.gpu;
  if (environment.is_emulated()) machine += "; " + environment.emulation_text();
  for (const auto& [space, threads] : environment.threads) {
    machine += fmt::format("; {}: {} thread{}", space, threads, threads == 1 ? "" : "s");
  }
  print(machine + '\n');
}

void Progress::starting(const Check& check, int planned) {
  const std::string family = check.spec.space + '/' + check.spec.family;
  if (family != family_) end();
  family_ = family;
  if (on_terminal_ && Clock::now() - last_shown_ > between_updates) {
    print(fmt::format("[{}/{}] {:.64}", done_ % planned + 1, planned, check.spec.id()));
    last_shown_ = Clock::now();
  }
}

void Progress::count(const Entry& entry) {
  ++done_;
  ++counts_[entry.result.outcome];
  seconds_ += entry.result.seconds;
  if (entry.result.evidence.contains(apart_key))
    seconds_apart_ += static_cast<double>(entry.result.evidence.at(apart_key)) / 1000;
  if (has_waited() && !std::exchange(has_told_of_waiting_, true)) {
    print(prefix_ + "The cores are busy, so races wait until their threads have run together.\n");
  }
}

void Progress::show(const Entry& entry, const Environment& environment) {
  if (fails_run(entry.result.outcome, options_.strict)) {
    print_failure(prefix_ + entry_text(entry) +
                  "  replay: " + replay_command(replay_of(environment), entry.spec.id()) + '\n');
  } else if (options_.verbose) {
    print(prefix_ + details_text(entry));
  }
}

void Progress::announce(const std::string& line) {
  if (line.empty()) return;
  end();
  print(prefix_ + line + '\n');
}

bool Progress::has_waited() const { return seconds_apart_ > std::max(1.0, seconds_ / 4); }

void Progress::end() {
  const std::string waited =
      has_waited() ? fmt::format("; waited {:.1f} s for cores", seconds_apart_) : "";
  print(counts_.empty() || !prefix_.empty() ? ""
                                            : fmt::format("{:20}{:6.1f} s  {}{}\n", family_,
                                                          seconds_, counts_text(counts_), waited));
  counts_.clear();
  seconds_ = seconds_apart_ = 0;
}

void Progress::conclude(const Report& report) {
  if (prefix_.empty()) {
    const int room = options_.verbose ? std::numeric_limits<int>::max() : most_lines - lines_;
    return print(summary_text(report, replay_of(report.environment), room));
  }
  std::string text;
  if (failure_lines_ > most_failure_lines) {
    text = prefix_ + causes_text(report, replay_of(report.environment), most_failure_lines);
  }
  print(text + prefix_ + report.environment.host + ": " + verdict_text(report));
}

Replay Progress::replay_of(const Environment& environment) const {
  return {options_.program, environment.seed, environment.tier, options_.strict,
          options_.defect_files};
}

void Progress::print_failure(const std::string& text) {
  if (failure_lines_ > most_failure_lines) return;
  if (!options_.verbose) failure_lines_ += count_lines(text);
  print(failure_lines_ <= most_failure_lines
            ? text
            : prefix_ + "More checks fail. Their causes come at the end; --verbose prints all.\n");
}

void Progress::print(const std::string& text) {
  lines_ += count_lines(text);
  // A failed write is reported at the end, once the results are saved.
  std::fputs(((on_terminal_ ? "\r\033[K" : "") + printable(text)).c_str(), stdout);
  std::fflush(stdout);
}

}  // namespace atomicheck::detail
