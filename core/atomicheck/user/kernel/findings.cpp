// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/user/kernel/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace atomicheck::detail {

double KernelCheck::spent() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() /
         options.budget_seconds;
}

std::string KernelCheck::out_of_time() const {
  return fmt::format("the budget of {} s did not cover the whole kernel: raise budget_seconds",
                     options.budget_seconds);
}

void KernelCheck::note_variations(const Spread& spread) const {
  findings.variations = spread.variations();
  findings.variations.resize(kernel.outputs.size());  // the rest were not listed
}

bool KernelCheck::predicate_holds(const Image& result) const {
  if (!options.predicate) return true;
  originals.write(result);
  const bool holds = options.predicate();
  originals.write(originals.as_found());
  return holds;
}

void KernelCheck::judge(const Image& result, bool whole, const std::string& run) const {
  const std::int64_t stray = originals.layout().first_stray(originals.as_found(), result);
  if (stray >= 0 && findings.stray_writes.empty()) {
    findings.stray_writes.push_back(
        failure("stray_write", "a run " + run + " wrote " + originals.layout().stray_name(stray)));
  }
  if (whole && !findings.failed() && !predicate_holds(result))
    findings.races.push_back(failure("predicate", "the predicate is false after a run " + run));
}

void KernelCheck::note_hottest(
    std::vector<std::pair<std::int64_t, std::int64_t>> iterations_and_cells,
    std::int64_t among) const {
  const auto end =
      iterations_and_cells.begin() + std::min<std::ptrdiff_t>(5, std::ssize(iterations_and_cells));
  std::partial_sort(iterations_and_cells.begin(), end, iterations_and_cells.end(),
                    [](const auto& a, const auto& b) {
                      return a.first != b.first ? a.first > b.first : a.second < b.second;
                    });
  for (auto hot = iterations_and_cells.begin(); hot != end; ++hot) {
    findings.hottest_cells.push_back(
        {originals.layout().cell_name(hot->second),
         static_cast<double>(hot->first) / static_cast<double>(among)});
  }
}

IterationOrder order_with_stride(const IterationOrder& plain, std::int64_t stride, Random& random) {
  IterationOrder order = plain;
  order.offset = static_cast<std::int64_t>(random.next() % static_cast<std::uint64_t>(plain.count));
  order.stride = stride;
  while (std::gcd(order.stride, order.count) != 1) ++order.stride;
  return order;
}

IterationOrder spread_order(std::int64_t count, Random& random) {
  return order_with_stride({0, count}, std::min<std::int64_t>(count * 5 / 8 + 1, 1 << 20), random);
}

IterationOrder other_order(const IterationOrder& plain, int number, Random& random) {
  constexpr int most_stride = 1 << 20;  // so that no product with a position overflows
  if (number > 0) return order_with_stride(plain, 2 + random.below(most_stride), random);
  IterationOrder order = plain;
  order.reversed = true;
  return order;
}

}  // namespace atomicheck::detail
