// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "atomicheck/results/report.hpp"
#include "atomicheck/user/kernel/values.hpp"
#include "atomicheck/user/kernel/workspace.hpp"

namespace atomicheck::detail {

struct KernelFindings {
  std::string name;
  std::string noun;  // "iteration" or "team"
  KernelMethod method = KernelMethod::trace;
  std::int64_t iterations = 0;
  std::int64_t examined = 0;
  std::string how;  // what the method did, in a sentence
  std::map<std::string, std::uint64_t> evidence;

  std::vector<Result> races;
  std::vector<Result> stray_writes;
  std::string no_verdict;  // why, unless something failed
  std::vector<std::string> notes;

  int orders = 0;  // that the variations are from
  std::vector<Variation> variations;
  std::vector<HotCell> hottest_cells;
  bool hottest_are_estimated = false;

  Report report;

  bool failed() const { return !races.empty() || !stray_writes.empty(); }
};

inline constexpr const char* wrote_nothing = "the kernel wrote nothing";

struct UpdatedCell {
  std::int64_t iterations;
  std::int64_t offset;  // in an image
};

// What both methods work on.
struct KernelCheck {
  const KernelOptions& options;
  const PreparedKernel& kernel;
  const Originals& originals;
  KernelFindings& findings;
  double budget_seconds;

  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();

  // The share of the budget.
  double spent() const;

  // Why there is no verdict on a kernel that was not examined whole.
  std::string out_of_time() const;

  // Records a write outside the outputs, or a false predicate if the run is `whole`. `run` says
  // which run it was, such as "on one thread".
  void judge(const Image& result, bool whole, const std::string& run) const;

  void note_variations(const OrderVariations& seen) const;

  // Up to five of the cells with the most iterations, out of `among`.
  void note_hottest(std::vector<UpdatedCell> cells, std::int64_t among) const;
};

// Empty if a host's kernel ends, and changes only the originals and their image at `copy`.
std::string why_unsafe_to_run(const KernelCheck& check, std::byte* copy);

// The two methods.
void check_exactly(const KernelCheck& check);
void collide(const KernelCheck& check);

}  // namespace atomicheck::detail
