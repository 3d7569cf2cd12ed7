// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The benchmark rows against those of the baseline.

#include <algorithm>
#include <functional>
#include <tuple>

#include "atomicheck/results/statistics.hpp"
#include "atomicheck/support/text.hpp"
#include "gate/compare_speed.hpp"

namespace atomicheck::detail::gate {
namespace {

using Verdict = Comparison::Verdict;

constexpr double significance = 0.05;
constexpr double like_barriers = 2;  // the factor within which threads count as equally far apart
constexpr double most_by_distance = 10;  // the largest fall that threads farther apart excuse

// On a GPU, min and max on these types are a loop whose rate grows with the launch. Version 0.1.0
// let the size of those launches vary from run to run.
bool rate_depends_on_size(const RowName& row) {
  return row.axis("cell") == "shared" && row.axis("replaces") == "yes" &&
         is_among(row.axis("type"), {"float", "double", "long_long"});
}

struct Sample {
  double size;  // of its launches, or 0 if that does not matter
  double barrier_seconds;
  double rate;
};

// A row's repetitions in several runs.
struct Samples {
  std::vector<Sample> all;
  std::string peer;

  std::vector<double> rates() const {
    std::vector<double> rates(all.size());
    std::transform(all.begin(), all.end(), rates.begin(), std::mem_fn(&Sample::rate));
    return rates;
  }
};

using SamplesByRow = std::map<std::string, Samples>;

SamplesByRow pool(const Group& runs) {
  SamplesByRow pooled;
  for (const Run* run : runs) {
    for (const auto& [name, row] : run->rows) {
      if (row.rates.empty()) continue;
      Samples& samples = pooled[name];
      const bool by_size = rate_depends_on_size(RowName(name));
      for (std::size_t i = 0; i < row.rates.size(); ++i) {
        const bool off_host = row.barrier_seconds[i] == 0;
        samples.all.push_back({by_size && off_host ? row.items_per_launch[i] : 0,
                               row.barrier_seconds[i], row.rates[i]});
      }
      samples.peer = row.peer;
    }
  }
  return pooled;
}

// Those of the same toolchain too, if there are any.
Group baselines_for(const Run& run, const std::vector<Run>& baselines) {
  Group same_hardware;
  Group same_toolchain;
  for (const Run& baseline : baselines) {
    if (baseline.rows.empty() || baseline.hardware() != run.hardware()) continue;
    same_hardware.push_back(&baseline);
    if (baseline.toolchain() == run.toolchain()) same_toolchain.push_back(&baseline);
  }
  return same_toolchain.empty() ? same_hardware : same_toolchain;
}

// Groups the repetitions by their size and by how far apart their threads were, and keeps the
// groups that both have.
Strata like_with_like(const Samples& now, const Samples& before) {
  std::vector<std::tuple<double, double, double, bool>> all;
  for (const Samples* side : {&now, &before}) {
    for (const Sample& sample : side->all)
      all.emplace_back(sample.size, sample.barrier_seconds, sample.rate, side == &now);
  }
  std::sort(all.begin(), all.end());
  Strata strata;
  std::pair<double, double> limit;
  for (const auto& [size, barrier, rate, is_now] : all) {
    if (strata.empty() || std::pair(size, barrier) > limit) {
      strata.emplace_back();
      limit = {size, barrier * like_barriers};
    }
    (is_now ? strata.back().a : strata.back().b).push_back(rate);
  }
  std::erase_if(strata, [](const Stratum& one) { return one.a.empty() || one.b.empty(); });
  return strata;
}

// Of the test for rates below the baseline's times `factor`.
double p_below(Strata strata, double factor) {
  for (Stratum& stratum : strata) {
    for (double& rate : stratum.b) rate *= factor;
  }
  return p_value(strata);
}

double p_above(Strata strata, double factor) {
  for (Stratum& stratum : strata) stratum.a.swap(stratum.b);
  return p_below(strata, 1 / factor);
}

bool is_always_below(const Strata& strata, double factor) {
  return std::all_of(strata.begin(), strata.end(), [&](const Stratum& one) {
    return *std::max_element(one.a.begin(), one.a.end()) <
           *std::min_element(one.b.begin(), one.b.end()) * factor;
  });
}

// A verdict that holds if its test stays significant among those of all rows.
struct Hypothesis {
  Comparison* comparison;
  Verdict verdict;
  double p_value;
};

// A change must show both in the rates and against the peer: either alone may be the machine's.
Hypothesis test_row(const Strata& strata, const Policy& policy, Comparison& comparison) {
  const double least = policy.least_slowdown;
  const double ratio = comparison.ratio();
  const double drift = std::max(comparison.peer_ratio, 1 / policy.machine_slowdown);
  if (std::max(ratio, ratio / drift) * least <= 1) {
    // Few repetitions can never be significant, which must not clear a row that fell in all of
    // them.
    if (is_always_below(strata, std::min(1.0, drift) / least)) comparison.verdict = Verdict::slower;
    return {&comparison, Verdict::slower, std::max(p_below(strata, 1), p_below(strata, drift))};
  }
  if (std::min(ratio, ratio / drift) >= least)
    return {&comparison, Verdict::faster, std::max(p_above(strata, 1), p_above(strata, drift))};
  if (p_above(strata, drift / least) <= significance &&
      p_below(strata, drift * least) <= significance) {
    comparison.verdict = ratio * least > 1 && ratio < least ? Verdict::same : Verdict::with_peer;
  }
  return {&comparison, comparison.verdict, 1};
}

void compare_rows(const Policy& policy, BuildComparison& build,
                  std::vector<Hypothesis>& hypotheses) {
  const SamplesByRow now = pool(build.runs);
  std::map<std::string, Strata> like;  // of the rows that have like repetitions
  std::vector<double> ratios;
  for (const auto& [name, before] : pool(build.baselines)) {
    if (!now.contains(name)) continue;
    const Strata strata = like_with_like(now.at(name), before);
    const Strata shown = strata.empty() ? Strata{{now.at(name).rates(), before.rates()}} : strata;
    Comparison& comparison = build.rows[name];
    comparison.after = upper_decile(shown, &Stratum::a);
    comparison.before = upper_decile(shown, &Stratum::b);
    comparison.has_like_repetitions = !strata.empty();
    comparison.depends_on_size = before.all.front().size != 0;
    if (strata.empty() && !comparison.depends_on_size &&
        is_always_below(shown, 1 / std::max(most_by_distance,
                                            policy.machine_slowdown * policy.least_slowdown))) {
      comparison.verdict = Verdict::slower;
    }
    if (strata.empty()) continue;
    like[name] = strata;
    ratios.push_back(comparison.ratio());
  }
  // Two rows cannot say which of them moved.
  const double overall = ratios.size() > 2 ? median(ratios) : 1;
  for (const auto& [name, strata] : like) {
    Comparison& comparison = build.rows.at(name);
    for (const std::string& peer :
         {now.at(name).peer, bandwidth_row(RowName(name).axis("space"))}) {
      if (comparison.peer.empty() && peer != name && like.contains(peer)) comparison.peer = peer;
    }
    comparison.peer_ratio =
        comparison.peer.empty() ? overall : build.rows.at(comparison.peer).ratio();
    hypotheses.push_back(test_row(strata, policy, comparison));
  }
}

std::string key_of_comparison(const Run& run) { return run.hardware() + run.build(); }

}  // namespace

Comparisons compare_speed(const Runs& runs, const Policy& policy) {
  Comparisons comparisons;
  for (const Run& run : runs.current) {
    if (run.is_benchmark) comparisons[key_of_comparison(run)].runs.push_back(&run);
  }
  std::vector<Hypothesis> hypotheses;
  for (auto& [key, build] : comparisons) {
    build.baselines = baselines_for(*build.runs.front(), runs.baseline);
    if (!build.baselines.empty()) compare_rows(policy, build, hypotheses);
  }
  std::vector<double> p_values(hypotheses.size());
  std::transform(hypotheses.begin(), hypotheses.end(), p_values.begin(),
                 [](const Hypothesis& one) { return one.p_value; });
  const std::vector<bool> significant = holm_significant(p_values, significance);
  for (std::size_t i = 0; i < hypotheses.size(); ++i) {
    if (significant[i]) hypotheses[i].comparison->verdict = hypotheses[i].verdict;
  }
  return comparisons;
}

const Comparison* find_comparison(const Comparisons& comparisons, const Run& run,
                                  const std::string& row) {
  const auto& rows = comparisons.at(key_of_comparison(run)).rows;
  return rows.contains(row) ? &rows.at(row) : nullptr;
}

}  // namespace atomicheck::detail::gate
