// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/results/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "atomicheck/results/measurement.hpp"

namespace atomicheck::detail {
namespace {

constexpr std::size_t most_exact_pairs = 900;
// A busy neighbour only ever slows a repetition, and may do so for most of a run.
constexpr double undisturbed = 0.9;

// The numbers of arrangements with each U (the pairs in which the first sample wins) are the
// coefficients of the Gaussian binomial coefficient (n + m over n), which is built up one factor at
// a time.
std::vector<double> distribution_of_u(std::size_t n, std::size_t m) {
  std::vector<long double> ways(n * m + 1);
  ways[0] = 1;
  for (std::size_t i = 1; i <= n; ++i) {
    for (std::size_t k = n * m; k >= m + i; --k) ways[k] -= ways[k - m - i];
    for (std::size_t k = i; k <= n * m; ++k) ways[k] += ways[k - i];
  }
  const long double all = std::accumulate(ways.begin(), ways.end(), 0.0L);
  std::vector<double> chances(ways.size());
  std::transform(ways.begin(), ways.end(), chances.begin(),
                 [&](long double count) { return static_cast<double>(count / all); });
  return chances;
}

double exact_p_value(const Strata& strata, std::size_t wins) {
  std::vector<double> so_far(wins + 1);
  so_far[0] = 1;
  for (const auto& [a, b] : strata) {
    const std::vector<double> chances = distribution_of_u(a.size(), b.size());
    std::vector<double> sums(wins + 1);
    for (std::size_t i = 0; i <= wins; ++i) {
      for (std::size_t k = 0; k < chances.size() && i + k <= wins; ++k)
        sums[i + k] += so_far[i] * chances[k];
    }
    so_far = sums;
  }
  return std::accumulate(so_far.begin(), so_far.end(), 0.0);
}

}  // namespace

double p_value(const Strata& strata) {
  std::size_t wins = 0;
  std::size_t pairs = 0;
  double variance = 0;
  for (auto [a, b] : strata) {
    std::sort(b.begin(), b.end());
    for (const double value : a) wins += std::upper_bound(b.begin(), b.end(), value) - b.begin();
    pairs += a.size() * b.size();
    variance += static_cast<double>(a.size() * b.size()) *
                static_cast<double>(a.size() + b.size() + 1) / 12;
  }
  if (pairs <= most_exact_pairs) return exact_p_value(strata, wins);
  const double excess = static_cast<double>(wins) + 0.5 - static_cast<double>(pairs) / 2;
  return std::erfc(-excess / std::sqrt(2 * variance)) / 2;
}

double upper_decile(const Strata& strata, std::vector<double> Stratum::*side) {
  double logs = 0;
  double weights = 0;
  for (const Stratum& stratum : strata) {
    const auto& [a, b] = stratum;
    const double weight =
        static_cast<double>(a.size() * b.size()) / static_cast<double>(a.size() + b.size());
    logs += weight * std::log(quantile(stratum.*side, undisturbed));
    weights += weight;
  }
  return std::exp(logs / weights);
}

std::vector<bool> holm_significant(const std::vector<double>& p_values, double level) {
  std::vector<std::size_t> order(p_values.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](std::size_t a, std::size_t b) { return p_values[a] < p_values[b]; });
  std::vector<bool> significant(p_values.size());
  for (std::size_t i = 0;
       i < order.size() && p_values[order[i]] * static_cast<double>(order.size() - i) <= level;
       ++i) {
    significant[order[i]] = true;
  }
  return significant;
}

}  // namespace atomicheck::detail
