// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/user/kernel/findings.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace atomicheck::detail {

double KernelCheck::spent() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() /
         budget_seconds;
}

std::string KernelCheck::out_of_time() const {
  return fmt::format("the budget of {} s did not cover the whole kernel: raise budget_seconds",
                     budget_seconds);
}

void KernelCheck::note_variations(const OrderVariations& seen) const {
  findings.variations = seen.variations();
  findings.variations.resize(kernel.outputs.size());  // the rest were not listed
}

void KernelCheck::judge(const Image& result, bool whole, const std::string& run) const {
  const std::int64_t stray = originals.layout().first_stray(originals.as_found(), result);
  if (stray >= 0 && findings.stray_writes.empty()) {
    findings.stray_writes.push_back(
        failure("stray_write", "a run " + run + " wrote " + originals.layout().stray_name(stray)));
  }
  if (!whole || findings.failed() || !options.predicate) return;
  originals.write(result);
  if (!options.predicate())
    findings.races.push_back(failure("predicate", "the predicate is false after a run " + run));
  originals.write(originals.as_found());
}

void KernelCheck::note_hottest(std::vector<UpdatedCell> cells, std::int64_t among) const {
  std::ranges::sort(cells, {},
                    [](UpdatedCell cell) { return std::pair(-cell.iterations, cell.offset); });
  cells.resize(std::min<std::size_t>(cells.size(), 5));
  for (const auto& [iterations, offset] : cells) {
    findings.hottest_cells.push_back(
        {originals.layout().cell_name(offset),
         static_cast<double>(iterations) / static_cast<double>(among)});
  }
}

}  // namespace atomicheck::detail
