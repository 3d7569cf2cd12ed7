// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "atomicheck/defects/known_defects.hpp"
#include "atomicheck/engine/check.hpp"
#include "atomicheck/results/report.hpp"
#include "atomicheck/runner/broken_operations.hpp"
#include "atomicheck/runner/options.hpp"
#include "atomicheck/runner/output_file.hpp"
#include "atomicheck/runner/progress.hpp"
#include "atomicheck/runner/supervisor.hpp"

namespace atomicheck::detail {

// The checks whose id matches the filter, by space and then by family, in the order in which those
// first appear. Throws an InputError if the filter is no regular expression.
Catalog select(Catalog catalog, const std::string& filter);

// One run: keeps the results of the checks that its caller asks for, and ends in a verdict.
class Session {
 public:
  // Refuses bad defect lists, Kokkos flags and results paths, by an InputError, before any check.
  Session(const Catalog& catalog, const Options& options);

  void expect(int checks) { planned_ = checks; }
  bool has_stopped() const;
  // Nothing once the run cannot go on.
  std::optional<Result> run(std::size_t index);
  // Whether this result may yet be replaced.
  bool will_retry(const Result& result) const;
  // Once all checks have had their turn. Returns those whose last try fails the run.
  std::vector<Entry> retry_inconclusive();

  // As it would be if the run ended now.
  Verdict verdict();
  // Prints the summary, writes the results and returns the exit code.
  int finish();

 private:
  bool excludes_broken_operations() const;
  void record_extent();
  std::optional<Entry> judge(std::size_t index);
  std::optional<Entry> judge_without_broken_operations(std::size_t index);
  void judge_other_operations_early(const CheckSpec& spec);
  void keep(std::size_t index, Entry entry);

  const Catalog& catalog_;
  std::string reproducers_;
  KnownDefects defects_;
  Report report_;
  OutputFile file_;
  std::optional<Supervisor> supervisor_;
  Progress progress_;
  int planned_ = 0;
  bool can_retry_ = false;
  bool is_retrying_ = false;
  BrokenOperations broken_operations_;
  std::set<std::size_t> judged_;
  std::map<std::size_t, Entry> judged_early_;  // until their turn comes
  std::map<std::size_t, std::size_t> entry_of_check_;
};

}  // namespace atomicheck::detail
