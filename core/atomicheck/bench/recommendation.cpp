// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/bench/recommendation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

namespace atomicheck::detail::bench {
namespace {

// A strategy that gains less is not worth a change of code.
constexpr double least_gain = 1.1;

struct Advice {
  const char* strategy;
  std::string name;
  std::string code;
};

// The strategies that need only Kokkos or atomicheck, with direct atomics first.
std::vector<Advice> advice_for(const RowName& problem) {
  const std::string op = problem.axis("op");
  const bool counts = op == "count";
  const bool adds = counts || op == "sum";
  const std::string column = problem.axis("components").empty() ? "" : ", j";
  const std::string value = counts ? "1" : "values(i" + column + ")";
  const std::string reducer = adds ? "Sum" : static_cast<char>(std::toupper(op[0])) + op.substr(1);
  const std::string scatter = fmt::format(
      "scatter_view.access()(keys(i){}).update({});  // with Kokkos::Experimental::Scatter{}, then "
      "contribute",
      column, value, reducer);
  return {
      {"direct", "direct atomics",
       fmt::format("Kokkos::atomic_{}(&cells(keys(i){}), {});", adds ? "add" : op, column, value)},
      {"tuned", "atomicheck::reduce_by_key",
       fmt::format("atomicheck::reduce_by_key(exec, keys, {}, cells, {}workspace);",
                   counts ? "atomicheck::ones" : "values",
                   adds ? "" : "atomicheck::" + op + "imum, ")},
      {"scatter_duplicated", "a duplicated ScatterView", scatter},
      {"scatter_atomic", "a ScatterView with atomics", scatter},
      {"parallel_reduce", "Kokkos::parallel_reduce",
       fmt::format("Kokkos::parallel_reduce(items, functor, Kokkos::{}<T>(cell));", reducer)}};
}

}  // namespace

std::string recommendation(const std::vector<RowName>& order, const Measurements& rows) {
  const auto problem = std::find_if(order.begin(), order.end(),
                                    [](const RowName& name) { return name.kind() == "reduce"; });
  if (problem == order.end()) return {};
  const auto rate_of = [&](const char* strategy) {
    const auto row = rows.find(problem->with("strategy", strategy).text());
    return row == rows.end() || !row->second.error.empty() ? 0 : median(row->second.rates);
  };
  const std::vector<Advice> all = advice_for(*problem);
  const Advice& best = *std::max_element(
      all.begin() + 1, all.end(),
      [&](const Advice& a, const Advice& b) { return rate_of(a.strategy) < rate_of(b.strategy); });
  const double direct = rate_of("direct");
  if (direct == 0 || rate_of(best.strategy) == 0) return {};

  std::string text = "\n";
  if (const double exact = rate_of("reproducible"); exact > 0) {
    text += fmt::format(
        "The same bits on every run, with atomicheck::reproducible, come at {:.2f} times the rate "
        "of direct atomics.\n",
        exact / direct);
  }
  const double gain = rate_of(best.strategy) / direct;
  if (gain < least_gain) {
    return text + fmt::format(
                      "On {}, use direct atomics, since the best other strategy has {:.2f} times "
                      "their rate:\n  {}\n",
                      problem->axis("space"), gain, all.front().code);
  }
  return text +
         fmt::format("On {}, use {}, which is {:.1f} times as fast as direct atomics:\n  {}\n",
                     problem->axis("space"), best.name, gain, best.code);
}

}  // namespace atomicheck::detail::bench
