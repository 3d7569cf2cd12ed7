// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/results/paired.hpp"

#include <algorithm>

namespace atomicheck::detail {
namespace {

std::vector<double> ratios_of_rounds(const Measurement& row) {
  std::map<int, std::vector<double>> by_round;
  for (const Pair& pair : row.pairs) by_round[pair.round].push_back(pair.rate / pair.baseline_rate);
  std::vector<double> ratios;
  ratios.reserve(by_round.size());
  for (const auto& [round, own] : by_round) ratios.push_back(median(own));
  return ratios;
}

}  // namespace

double paired_ratio(const Measurement& row) { return median(ratios_of_rounds(row)); }

bool needs_another_round(const Measurement& row) {
  const std::vector<double> ratios = ratios_of_rounds(row);
  const auto is_not_slower = [](double ratio) { return ratio * 1.05 > 1; };
  return !ratios.empty() && !is_not_slower(ratios.front()) &&
         std::ranges::count_if(ratios, is_not_slower) <= 1;
}

bool stays_slower(const Measurement& row) {
  return std::ssize(ratios_of_rounds(row)) >= paired_rounds && needs_another_round(row);
}

}  // namespace atomicheck::detail
