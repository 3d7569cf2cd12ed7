// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/bench/advice.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "atomicheck/results/strategies.hpp"
#include "atomicheck/support/text.hpp"

namespace atomicheck::detail::bench {
namespace {

constexpr std::size_t most_cliffs = 12;
constexpr double gibibyte = 1 << 30;

// A name without its kind and the names of most axes: "cuda sum int uniform cells:32".
std::string label_of(const RowName& name) {
  std::string label;
  for (const char* axis :
       {"space", "subject", "kernel", "strategy", "op", "form", "memory", "type", "keys", "kind"}) {
    if (!name.axis(axis).empty()) label += name.axis(axis) + ' ';
  }
  for (const char* axis : {"cells", "components", "cell", "replaces", "threads", "source"}) {
    if (!name.axis(axis).empty()) label += fmt::format("{}:{} ", axis, name.axis(axis));
  }
  return label;
}

class Table {
 public:
  Table(const std::vector<RowName>& order, const Measurements& rows, const char* kind,
        const char* axis) {
    for (const RowName& name : order) {
      const auto found = rows.find(name.text());
      if (name.kind() != kind || found == rows.end() || found->second.rates.empty()) continue;
      const std::string line = label_of(name.with(axis, ""));
      add_once(lines_, line);
      add_once(columns_, name.axis(axis));
      cells_[line][name.axis(axis)] = &found->second;
      width_ = std::max(width_, line.size());
    }
  }

  std::string text(const char* title, double unit) const {
    if (lines_.empty()) return {};
    std::string text = fmt::format("\n{}\n{:{}}", title, "", width_);
    for (const std::string& column : columns_)
      text += fmt::format(" {:>{}}", column, width_of(column));
    for (const std::string& line : lines_) {
      text += fmt::format("\n{:{}}", line, width_);
      for (const std::string& column : columns_) {
        const auto cell = cells_.at(line).find(column);
        const std::string figure =
            cell == cells_.at(line).end()
                ? ""
                : fmt::format("{:.4g} ±{:.0f}%", median(cell->second->rates) / unit,
                              100 * spread(cell->second->rates));
        text += fmt::format(" {:>{}}", figure, width_of(column));
      }
    }
    return text + '\n';
  }

  std::string winners(const Measurements& rows) const {
    std::map<std::string, Fastest> by_line;
    for (const auto& [name, best] : fastest_strategies(rows, false))
      by_line[label_of(RowName(name))] = best;
    std::string text;
    for (const std::string& line : lines_) {
      const Fastest& best = by_line[line];
      if (best.gain > 0 && cells_.at(line).size() > 1)
        text += fmt::format("{:{}} {:18} {:.1f}×\n", line, width_, best.strategy, best.gain);
    }
    return text.empty() ? text
                        : "\nThe fastest strategy, and its gain over direct atomics\n" + text;
  }

 private:
  static std::size_t width_of(const std::string& column) {
    return std::max<std::size_t>(column.size(), 13);
  }

  std::size_t width_ = 0;
  std::vector<std::string> lines_;
  std::vector<std::string> columns_;
  std::map<std::string, std::map<std::string, const Measurement*>> cells_;
};

// One line for each type and operation that falls, at its steepest.
std::string cliffs_text(const Measurements& rows) {
  std::string text;
  std::set<std::string> seen;
  for (const Cliff& cliff : find_cliffs(rows)) {
    const RowName slow(cliff.slow);
    const std::string kind = slow.axis("space") + slow.axis("type") + slow.axis("op") + cliff.axis;
    if (seen.size() == most_cliffs || !seen.insert(kind).second) continue;
    text += fmt::format("{:8.1f}× slower than {} {}: {}\n", cliff.factor, cliff.axis,
                        cliff.fast_value, label_of(slow));
  }
  return "\nCliffs: equivalent spellings or sibling types that differ more than 3×\n" +
         (text.empty() ? "none\n" : text);
}

}  // namespace

std::string summary_text(const std::vector<RowName>& order, const Measurements& rows) {
  const Table reductions(order, rows, "reduce", "strategy");
  return Table(order, rows, "cost", "type")
             .text("Calls, in 10^9 a second (median ± half the quartiles' distance)", 1e9) +
         reductions.text("Keyed reductions, in 10^9 keys a second", 1e9) +
         Table(order, rows, "scatter", "strategy")
             .text("Kernels that scatter, in 10^6 iterations a second", 1e6) +
         Table(order, rows, "stream", "memory")
             .text("Streaming add, in GiB/s of buffer", gibibyte) +
         Table(order, rows, "between_ranks", "destination")
             .text("Streaming add into another rank, in GiB/s of buffer", gibibyte) +
         Table(order, rows, "bandwidth", "kind")
             .text("Memory bandwidth, in GiB/s read and written", gibibyte) +
         reductions.winners(rows) + cliffs_text(rows);
}

}  // namespace atomicheck::detail::bench
