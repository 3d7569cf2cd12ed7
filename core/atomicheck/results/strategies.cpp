// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/results/strategies.hpp"

#include "atomicheck/support/text.hpp"

namespace atomicheck::detail {

std::map<std::string, Fastest> fastest_strategies(const Measurements& rows, bool only_portable) {
  const auto rate_of = [&](const RowName& name) {
    const auto row = rows.find(name.text());
    return row == rows.end() || !row->second.error.empty() ? 0 : median(row->second.rates);
  };
  const Names portable{"tuned", "scatter_duplicated", "scatter_atomic", "parallel_reduce"};
  std::map<std::string, Fastest> by_case;
  for (const auto& [text, row] : rows) {
    const RowName name(text);
    const std::string strategy = name.axis("strategy");
    if (name.kind() != "reduce" || rate_of(name) == 0) continue;
    if (only_portable && !is_among(strategy, portable)) continue;
    Fastest& best = by_case[name.with("strategy", "").text()];
    if (rate_of(name) <= rate_of(name.with("strategy", best.strategy))) continue;
    const double direct = rate_of(name.with("strategy", "direct"));
    best = {strategy, direct == 0 ? 0 : rate_of(name) / direct};
  }
  return by_case;
}

}  // namespace atomicheck::detail
