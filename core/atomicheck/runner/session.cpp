// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/runner/session.hpp"

#include <fmt/core.h>

#include "atomicheck/cli/program.hpp"
#include "atomicheck/engine/space/cores.hpp"
#include "atomicheck/output/results_file.hpp"
#include "atomicheck/pattern/pattern.hpp"
#include "atomicheck/reproducer/reproducers.hpp"
#include "atomicheck/runner/interrupt.hpp"
#include "atomicheck/runner/runtime.hpp"
#include "atomicheck/runner/shortage.hpp"

namespace atomicheck::detail {

namespace {

// Empty unless it is certain before any check has run.
std::string why_threads_cannot_meet(const Catalog& catalog, const Report& report) {
  for (const auto& counted : report.environment.threads) {
    const std::string& space = counted.first;
    const auto races = [&](const Check& check) {
      return check.concurrent && check.skip_reason.empty() && check.spec.space == space;
    };
    if (report.suite == Suite::mpi || !is_among(space, {"openmp", "threads"}) ||
        std::ranges::none_of(catalog, races))
      continue;
    if (counted.second > 1 && usable_cores() > 1) continue;
    return fmt::format(
        "There can be no pass: races on {} need two {}. The other checks still run.", space,
        usable_cores() > 1 ? "threads, and Kokkos has one" : "cores, and this process may use one");
  }
  return {};
}

}  // namespace

Catalog select(Catalog catalog, const std::string& filter) {
  const Pattern pattern(filter, "--filter");
  std::erase_if(catalog, [&](const Check& check) { return !pattern.is_found_in(check.spec.id()); });

  std::map<std::string, std::size_t> ranks;
  const auto rank = [&](const std::string& name) {
    return ranks.try_emplace(name, ranks.size()).first->second;
  };
  std::map<std::pair<std::size_t, std::size_t>, Catalog> groups;
  for (Check& check : catalog) {
    groups[{rank(check.spec.space), rank(check.spec.family)}].push_back(std::move(check));
  }
  catalog.clear();
  for (auto& [key, checks] : groups) {
    std::move(checks.begin(), checks.end(), std::back_inserter(catalog));
  }
  return catalog;
}

Session::Session(const Catalog& catalog, const Options& options)
    : catalog_(catalog),
      reproducers_(options.reproducers),
      defects_(KnownDefects::built_in()),
      file_(options.json),
      progress_(options) {
  for (const std::string& file : options.defect_files) defects_.add_file(file);
  report_.environment = describe_run(options.runtime.describe(), options.rank);
  report_.environment.tier = name_of(options.tier);
  report_.environment.seed = options.seed;
  report_.program = options.program;
  report_.suite = options.suite;
  report_.suite_checks = options.suite_checks;
  report_.defect_files = options.defect_files;
  report_.listed_defects.assign(defects_.all().begin(), defects_.all().end());
  report_.partial = !options.filter.empty();
  report_.shard = options.shard;
  report_.filter = options.filter;
  report_.strict = options.strict;

  require_replaceable(options.json, results_kind());
  if (!options.reproducers.empty()) require_reproducer_folder(options.reproducers);

  // A hung check in this process could never notice a request to stop.
  if (!options.in_process) catch_interrupts();
  supervisor_.emplace(catalog, options, report_.environment);
  try {
    supervisor_->start();
  } catch (const MachineError& error) {
    report_.error = error.what();
  }
  // Proves that the path can be written, and leaves no earlier pass there if this run is killed.
  file_.write(results_text(report_));
  progress_.begin(report_.environment);

  const std::string obstacle = why_threads_cannot_meet(catalog, report_);
  progress_.announce(obstacle);
  // Ranks must keep to one order, and instructions read the same each time.
  can_retry_ = obstacle.empty() && options.suite != Suite::mpi && options.suite != Suite::codegen;
}

bool Session::has_stopped() const { return !report_.error.empty() || interruption() != 0; }

// Ranks must keep to one order, and the checks of a planted fault are all meant to fail.
bool Session::excludes_broken_operations() const {
  return report_.suite == Suite::full || report_.suite == Suite::short_type_list;
}

std::optional<Entry> Session::judge(std::size_t index) {
  if (has_stopped()) return std::nullopt;
  const Check& check = catalog_[index];
  const std::uint64_t without = check.concurrent ? broken_operations_.of(check.spec) : 0;

  const auto start = Clock::now();
  std::optional<Result> result;
  try {
    result = check.skip_reason.empty() ? supervisor_->run({index, without, is_retrying_})
                                       : Result(Outcome::skipped, check.skip_reason);
  } catch (const MachineError& error) {
    report_.error = fmt::format("stopped at {}: {}", check.spec.id(), error.what());
  } catch (const std::exception& error) {
    report_.error = cause_of(error);
  }
  if (!result) return std::nullopt;
  result->seconds = Seconds(Clock::now() - start).count();
  if (without != 0) result->facts["without"] = BrokenOperations::names_in(without);

  Entry entry{check.spec, check.column, check.concurrent, *result};
  defects_.explain(entry, report_.environment);
  judged_.insert(index);
  if (excludes_broken_operations()) broken_operations_.note(entry);
  return entry;
}

// An operation that is left out has a failure of its own in this run, so no fault goes unreported.
std::optional<Entry> Session::judge_without_broken_operations(std::size_t index) {
  const CheckSpec& spec = catalog_[index].spec;
  std::optional<Entry> entry;
  if (auto early = judged_early_.extract(index)) entry = std::move(early.mapped());
  if (!entry) entry = judge(index);
  if (!entry || !failed_in_mixed_race(*entry) || !excludes_broken_operations()) return entry;
  judge_other_operations_early(spec);
  if (!broken_operations_.could_explain(*entry)) return entry;
  std::optional<Entry> again = judge(index);
  return again ? again : entry;
}

void Session::judge_other_operations_early(const CheckSpec& spec) {
  for (std::size_t index = 0; index < catalog_.size(); ++index) {
    if (!checks_an_operation_of(catalog_[index].spec, spec) || judged_.contains(index)) continue;
    if (std::optional<Entry> entry = judge(index)) judged_early_.emplace(index, std::move(*entry));
  }
}

std::optional<Result> Session::run(std::size_t index) {
  if (has_stopped()) return std::nullopt;
  progress_.starting(catalog_[index], planned_);
  std::optional<Entry> entry = judge_without_broken_operations(index);
  if (!entry) return std::nullopt;
  progress_.count(*entry);
  if (!will_retry(entry->result)) progress_.show(*entry, report_.environment);
  Result result = entry->result;
  keep(index, std::move(*entry));
  return result;
}

bool Session::will_retry(const Result& result) const {
  return can_retry_ && result.outcome == Outcome::inconclusive;
}

// The load of a machine comes and goes, so a later try is worth more than a longer wait.
std::vector<Entry> Session::retry_inconclusive() {
  std::vector<std::size_t> open;
  for (const auto& [index, place] : entry_of_check_) {
    if (will_retry(report_.entries[place].result)) open.push_back(index);
  }
  const std::vector<std::size_t> retried = open;
  const auto entry_of = [&](std::size_t index) -> Entry& {
    return report_.entries[entry_of_check_.at(index)];
  };
  const auto end = Clock::now() + retry_time;
  const auto has_time = [&] { return Clock::now() < end && !has_stopped(); };
  is_retrying_ = true;
  for (int retry = 0; retry < most_retries && !open.empty() && has_time(); ++retry) {
    progress_.announce(fmt::format("Inconclusive checks are tried again, for at most {:.0f} s: {}",
                                   Seconds(end - Clock::now()).count(), with_commas(open.size())));
    for (auto index = open.begin(); index != open.end() && has_time(); ++index) {
      progress_.starting(catalog_[*index], planned_);
      if (std::optional<Entry> entry = judge_without_broken_operations(*index)) {
        progress_.count(*entry);
        entry_of(*index) = std::move(*entry);
      }
    }
    std::erase_if(open, [&](std::size_t index) { return !will_retry(entry_of(index).result); });
  }
  std::vector<Entry> failing;
  for (const std::size_t index : retried) {
    progress_.show(entry_of(index), report_.environment);
    if (fails_run(entry_of(index).result.outcome, report_.strict))
      failing.push_back(entry_of(index));
  }
  return failing;
}

// GoogleTest can repeat a check. Its worst outcome stands.
void Session::keep(std::size_t index, Entry entry) {
  const auto [place, is_new] = entry_of_check_.try_emplace(index, report_.entries.size());
  if (is_new) {
    report_.entries.push_back(std::move(entry));
  } else if (Entry& kept = report_.entries[place->second];
             entry.result.outcome > kept.result.outcome) {
    kept = std::move(entry);
  }
}

void Session::record_extent() {
  report_.complete = !has_stopped() && std::ssize(report_.entries) == planned_;
  report_.partial |= planned_ != std::ssize(catalog_);
}

Verdict Session::verdict() {
  record_extent();
  return verdict_of(report_);
}

int Session::finish() {
  supervisor_.reset();
  progress_.end();
  const std::string collision = file_.set_aside_if_taken();
  if (!collision.empty()) report_.error = collision;
  record_extent();
  // GoogleTest's filter, or an early end, can keep a broken operation from its turn.
  for (auto& [index, entry] : judged_early_) {
    if (entry.result.outcome == Outcome::fail) keep(index, std::move(entry));
  }
  progress_.conclude(report_);
  file_.write(results_text(report_));
  // Nothing may be thrown from here on, or the results just saved would be superseded.
  const int written = exit_code_of("atomicheck", [&] {
    if (!reproducers_.empty()) write_reproducers(reproducers_, report_);
    return int{exit_pass};
  });
  if (interruption() != 0) return exit_code_of_interruption();
  return collision.empty() && written == exit_pass ? verdict_of(report_).code : exit_usage;
}

}  // namespace atomicheck::detail
