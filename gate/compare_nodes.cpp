// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The runs of one job against each other, in outcomes and in speed.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "gate/rules.hpp"

namespace atomicheck::detail::gate {
namespace {

constexpr double least_slow_node = 1.25;

// Whether weak behaviour shows is a matter of luck; all else should be the same on every node.
std::tuple<std::size_t, Outcome, std::string_view> ending_of(const StoredEntry* check) {
  const Outcome outcome = check->result.outcome;
  return {check->id_number, outcome == Outcome::unexposed ? Outcome::pass : outcome,
          outcome == Outcome::observed ? check->result.message : std::string_view()};
}

using SortedChecks = std::vector<const StoredEntry*>;

SortedChecks sorted_checks(const Run& run) {
  SortedChecks checks = run.checks;
  std::ranges::sort(checks, {}, &StoredEntry::id_number);
  return checks;
}

std::size_t troubles_of(const Run& run) {
  const auto is_trouble = [](const Entry* check) {
    return check->result.outcome >= Outcome::inconclusive;
  };
  return std::ranges::count_if(run.checks, is_trouble) + (run.complete ? 0 : 1);
}

std::vector<Group> group_by_outcomes(const Group& job) {
  const auto is_before = [](const SortedChecks& a, const SortedChecks& b) {
    return std::ranges::lexicographical_compare(a, b, {}, ending_of, ending_of);
  };
  std::vector<Group> groups = group_by(job, sorted_checks, is_before);
  std::sort(groups.begin(), groups.end(), [](const Group& a, const Group& b) {
    if (a.size() != b.size()) return a.size() > b.size();
    return std::pair(troubles_of(*a.front()), a.front()) <
           std::pair(troubles_of(*b.front()), b.front());
  });
  return groups;
}

void name_odd_outcomes(const std::vector<Group>& groups, Findings& findings) {
  const SortedChecks usual = sorted_checks(*groups.front().front());
  for (auto group = groups.begin() + 1; group != groups.end(); ++group) {
    const SortedChecks own = sorted_checks(*group->front());
    SortedChecks odd;
    std::ranges::set_difference(own, usual, std::back_inserter(odd), {}, ending_of, ending_of);
    const std::string text =
        odd.empty()
            ? fmt::format("it has {} checks, and {} others have {}", own.size(),
                          groups.front().size(), usual.size())
            : fmt::format("{} of its checks differ from those of {} others, such as {} ({})",
                          odd.size(), groups.front().size(), odd.front()->id,
                          name_of(std::get<Outcome>(ending_of(odd.front()))));
    for (const Run* run : *group) findings.note(Kind::odd_node, run->name(), text);
  }
}

// A node is slow if half of its rows of one kind in one space are.
void name_slow_nodes(const Group& job, Findings& findings) {
  std::map<std::string, std::vector<double>> medians;
  for (const Run* run : job) {
    for (const auto& [name, row] : run->rows) {
      if (!row.rates.empty()) medians[run->hardware() + name].push_back(median(row.rates));
    }
  }
  for (auto& [name, rates] : medians) std::sort(rates.begin(), rates.end());
  for (const Run* run : job) {
    std::map<std::string, std::vector<double>> speeds;
    const std::string hardware = run->hardware();
    for (const auto& [name, row] : run->rows) {
      if (row.rates.empty()) continue;
      const std::vector<double>& all = medians.at(hardware + name);
      speeds[RowName(name).axis("space") + ' ' + RowName(name).kind()].push_back(
          median(row.rates) / all[all.size() / 2]);
    }
    std::vector<std::string> slow;
    for (const auto& [kind, ratios] : speeds) {
      if (median(ratios) * least_slow_node <= 1)
        slow.push_back(fmt::format("{} rows at {:.2f}", kind, median(ratios)));
    }
    if (!slow.empty())
      findings.note(Kind::slow_node, run->name(),
                    fmt::format("{} times the usual speed", fmt::join(slow, ", ")));
  }
}

}  // namespace

std::vector<Group> compare_nodes(const std::vector<Group>& jobs, Findings& findings) {
  std::vector<Group> all;
  for (const Group& job : jobs) {
    const Run& first = *job.front();
    const std::vector<Group> groups = group_by_outcomes(job);
    // Shards differ by design, as may filtered runs that were not started together.
    if (!first.shard && !first.program.empty() &&
        (!first.partial || first.is_one_of_several_ranks())) {
      name_odd_outcomes(groups, findings);
    }
    if (first.is_benchmark) {
      name_slow_nodes(job, findings);
      for (const Run* run : job) all.push_back({run});
    } else {
      all.insert(all.end(), groups.begin(), groups.end());
    }
  }
  return all;
}

}  // namespace atomicheck::detail::gate
