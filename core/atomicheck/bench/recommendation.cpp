// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/bench/recommendation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "atomicheck/results/strategies.hpp"

namespace atomicheck::detail::bench {
namespace {

// A strategy that gains less is not worth a change of code.
constexpr double least_gain = 1.1;

struct Advice {
  std::string name;
  std::string code;
};

// For direct atomics and each portable strategy.
std::map<std::string, Advice> advice_for(const RowName& problem) {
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
  const std::string direct =
      fmt::format("Kokkos::atomic_{}(&cells(keys(i){}), {});", adds ? "add" : op, column, value);
  const std::string tuned = fmt::format(
      "atomicheck::reduce_by_key(exec, keys, {}, cells, {}workspace);",
      counts ? "atomicheck::ones" : "values", adds ? "" : "atomicheck::" + op + "imum, ");
  const std::string reduce =
      fmt::format("Kokkos::parallel_reduce(items, functor, Kokkos::{}<T>(cell));", reducer);
  return {{"direct", {"direct atomics", direct}},
          {"tuned", {"atomicheck::reduce_by_key", tuned}},
          {"scatter_duplicated", {"a duplicated ScatterView", scatter}},
          {"scatter_atomic", {"a ScatterView with atomics", scatter}},
          {"parallel_reduce", {"Kokkos::parallel_reduce", reduce}}};
}

}  // namespace

std::string recommendation(const std::vector<RowName>& order, const Measurements& rows) {
  const auto problem = std::find_if(order.begin(), order.end(),
                                    [](const RowName& name) { return name.kind() == "reduce"; });
  if (problem == order.end()) return {};
  const auto [strategy, gain] =
      fastest_strategies(rows, true)[problem->with("strategy", "").text()];
  if (gain == 0) return {};

  std::string text = "\n";
  const auto exact = rows.find(problem->with("strategy", "reproducible").text());
  if (exact != rows.end() && exact->second.error.empty() && !exact->second.rates.empty()) {
    const Measurement& direct = rows.at(problem->with("strategy", "direct").text());
    text += fmt::format(
        "The same bits on every run, with atomicheck::reproducible, come at {:.2f} times the rate "
        "of direct atomics.\n",
        median(exact->second.rates) / median(direct.rates));
  }
  const Advice advice = advice_for(*problem).at(gain < least_gain ? "direct" : strategy);
  if (gain < least_gain) {
    return text + fmt::format(
                      "On {}, use direct atomics, since the best other strategy has {:.2f} times "
                      "their rate:\n  {}\n",
                      problem->axis("space"), gain, advice.code);
  }
  return text +
         fmt::format("On {}, use {}, which is {:.1f} times as fast as direct atomics:\n  {}\n",
                     problem->axis("space"), advice.name, gain, advice.code);
}

}  // namespace atomicheck::detail::bench
