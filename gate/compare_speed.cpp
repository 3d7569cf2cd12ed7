// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The benchmark rows against those of the baseline.

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>
#include <tuple>

#include "atomicheck/results/paired.hpp"
#include "atomicheck/results/statistics.hpp"
#include "gate/compare_speed.hpp"

namespace atomicheck::detail::gate {
namespace {

using Verdict = Comparison::Verdict;

constexpr double significance = 0.05;
constexpr double like_barriers = 2;  // the factor within which threads count as equally far apart
// The rows that time nothing of Kokkos's are a sample of what the machine does to all rows.
constexpr double noisiest_share = 0.95;

struct Sample {
  double barrier_seconds;
  double rate;
};

// A row's repetitions in several runs.
struct Samples {
  std::vector<Sample> all;
  std::string peer;
  std::size_t disturbed = 0;
  bool size_varied = false;

  std::vector<double> each(double Sample::*member) const {
    std::vector<double> values(all.size());
    std::transform(all.begin(), all.end(), values.begin(), std::mem_fn(member));
    return values;
  }
};

using SamplesByRow = std::map<std::string, Samples>;

SamplesByRow pool(const Group& runs) {
  SamplesByRow pooled;
  for (const Run* run : runs) {
    for (const auto& [name, row] : run->rows) {
      if (row.rates.empty()) continue;
      Samples& samples = pooled[name];
      for (std::size_t i = 0; i < row.rates.size(); ++i)
        samples.all.push_back({row.barrier_seconds[i], row.rates[i]});
      samples.disturbed += row.disturbed;
      samples.size_varied |= row.size_varied;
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

// Groups the repetitions by how far apart their threads were, and keeps the groups that both have.
Strata like_with_like(const Samples& now, const Samples& before) {
  std::vector<std::tuple<double, double, bool>> all;
  for (const Samples* side : {&now, &before}) {
    for (const Sample& sample : side->all)
      all.emplace_back(sample.barrier_seconds, sample.rate, side == &now);
  }
  std::sort(all.begin(), all.end());
  Strata strata;
  double limit = 0;
  for (const auto& [barrier, rate, is_now] : all) {
    if (strata.empty() || barrier > limit) {
      strata.emplace_back();
      limit = barrier * like_barriers;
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

// A change counts only beyond what the machine's noise could explain.
Hypothesis test_row(const Strata& strata, double least, Comparison& row) {
  const double noise = row.noise;
  if (row.ratio() * noise * least <= 1) {
    // Few repetitions can never be significant, which must not clear a row that fell in all of
    // them.
    if (is_always_below(strata, 1 / noise / least)) row.verdict = Verdict::slower;
    return {&row, Verdict::slower, p_below(strata, 1 / noise)};
  }
  if (row.ratio() >= noise * least) return {&row, Verdict::faster, p_above(strata, noise)};
  if (p_above(strata, 1 / least) <= significance && p_below(strata, least) <= significance)
    row.verdict = Verdict::same;
  return {&row, row.verdict, 1};
}

double change_of(double ratio) { return std::max(ratio, 1 / ratio); }

void allow_for(Comparison& row, double noise, const std::string& source) {
  if (noise <= row.noise) return;
  row.noise = noise;
  row.noise_source = source;
}

// The rates, and the noise that the row's own repetitions show.
Strata compare_samples(const Samples& now, const Samples& before, Comparison& row) {
  Strata strata = like_with_like(now, before);
  if (strata.empty()) {
    strata = {{now.each(&Sample::rate), before.each(&Sample::rate)}};
    // A contended rate falls up to twice as much as the time of a barrier grows.
    allow_for(row,
              2 * change_of(median(now.each(&Sample::barrier_seconds)) /
                            median(before.each(&Sample::barrier_seconds))),
              "its threads were not as far apart as there");
  }
  if (2 * now.disturbed > now.all.size() || 2 * before.disturbed > before.all.size())
    allow_for(row, HUGE_VAL, "its threads waited for their cores in most repetitions");
  if (before.size_varied) allow_for(row, HUGE_VAL, "its launches had another size there");
  row.after = upper_decile(strata, &Stratum::a);
  row.before = upper_decile(strata, &Stratum::b);
  return strata;
}

void compare_with_stored(const Policy& policy, BuildComparison& build,
                         std::vector<Hypothesis>& hypotheses) {
  const SamplesByRow now = pool(build.runs);
  std::set<std::string> peers;
  for (const auto& [name, samples] : now) peers.insert(samples.peer);
  std::map<std::string, Strata> strata;
  std::map<std::string, std::vector<double>> changes_of_controls;  // by space
  for (const auto& [name, before] : pool(build.baselines)) {
    if (!now.contains(name)) continue;
    Comparison& row = build.rows[name];
    strata[name] = compare_samples(now.at(name), before, row);
    row.is_control = peers.contains(name) || times_nothing_of_kokkos(RowName(name));
    if (row.is_control)
      changes_of_controls[RowName(name).axis("space")].push_back(change_of(row.ratio()));
  }
  for (auto& [name, row] : build.rows) {
    const std::string& peer = now.at(name).peer;
    if (build.rows.contains(peer))
      allow_for(row, change_of(build.rows.at(peer).ratio()), "its peer " + peer + " changed too");
    allow_for(row, quantile(changes_of_controls[RowName(name).axis("space")], noisiest_share),
              "rows that time nothing of Kokkos's changed too");
    hypotheses.push_back(test_row(strata.at(name), policy.least_slowdown, row));
  }
}

// Both builds met the same machine, so nothing is allowed for its noise.
Comparison compare_pairs(const RowName& name, const Measurement& measured, const Policy& policy) {
  const bool on_device = is_device_space(name.axis("space"));
  const double least = policy.least_paired_slowdown.value_or(on_device ? 1.08 : 1.25);
  Comparison row;
  row.after = median(measured.rates);
  row.before = row.after / paired_ratio(measured);
  row.is_control = times_nothing_of_kokkos(name);
  const auto is_faster = [&](const Pair& pair) { return pair.rate >= pair.baseline_rate * least; };
  if (change_of(row.ratio()) < least) {
    row.verdict = Verdict::same;
  } else if (row.ratio() < 1 && stays_slower(measured)) {
    row.verdict = Verdict::slower;
  } else if (std::ranges::all_of(measured.pairs, is_faster)) {
    row.verdict = Verdict::faster;
  }
  return row;
}

// Pairs add to what stored files show, and no verdict replaces that of a slower row.
void compare_paired_rows(const Policy& policy, BuildComparison& build) {
  for (const Run* run : build.runs) {
    for (const auto& [name, measured] : run->rows) {
      if (measured.pairs.empty() || build.rows[name].verdict == Verdict::slower) continue;
      build.rows[name] = compare_pairs(RowName(name), measured, policy);
    }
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
    if (!build.baselines.empty()) compare_with_stored(policy, build, hypotheses);
  }
  std::vector<double> p_values(hypotheses.size());
  std::transform(hypotheses.begin(), hypotheses.end(), p_values.begin(),
                 [](const Hypothesis& one) { return one.p_value; });
  const std::vector<bool> significant = holm_significant(p_values, significance);
  for (std::size_t i = 0; i < hypotheses.size(); ++i) {
    if (significant[i]) hypotheses[i].comparison->verdict = hypotheses[i].verdict;
  }
  for (auto& [key, build] : comparisons) compare_paired_rows(policy, build);
  return comparisons;
}

const Comparison* find_comparison(const Comparisons& comparisons, const Run& run,
                                  const std::string& row) {
  const auto& rows = comparisons.at(key_of_comparison(run)).rows;
  return rows.contains(row) ? &rows.at(row) : nullptr;
}

}  // namespace atomicheck::detail::gate
