// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/results/measurement.hpp"

#include <algorithm>

#include "atomicheck/support/text.hpp"

namespace atomicheck::detail {
namespace {

constexpr double least_cliff = 3;

struct Equivalents {
  const char* axis;
  std::vector<const char*> values;
};

const std::vector<Equivalents> equivalents{
    {"type", {"int", "long", "long_long"}},
    {"type", {"float", "double"}},
    {"type", {"half", "bhalf"}},
    {"strategy", {"direct", "view", "scatter_atomic", "native", "atomic_ref", "omp_atomic"}},
    {"form", {"op", "fetch_op", "fetch_op_unused", "op_fetch"}},
};

std::string marker(std::string_view axis) { return std::string("/").append(axis).append(":"); }

}  // namespace

std::string RowName::axis(std::string_view name) const {
  const std::size_t found = text_.find(marker(name));
  if (found == std::string::npos) return {};
  const std::size_t start = found + name.size() + 2;
  return text_.substr(start, text_.find('/', start) - start);
}

RowName RowName::with(std::string_view name, std::string_view value) const {
  const std::size_t start = std::min(text_.find(marker(name)), text_.size());
  const std::string part = value.empty() ? "" : marker(name).append(value);
  return RowName(std::string(text_).replace(start, text_.find('/', start + 1) - start, part));
}

bool times_nothing_of_kokkos(const RowName& row) {
  return row.kind() == "bandwidth" || row.axis("subject") == "native" ||
         is_among(row.axis("strategy"),
                  {"native", "atomic_ref", "omp_atomic", "omp_reduction", "none"});
}

double quantile(std::vector<double> values, double share) {
  if (values.empty()) return 0;
  std::sort(values.begin(), values.end());
  const double place = share * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  const double above = values[std::min(below + 1, values.size() - 1)];
  return values[below] + (above - values[below]) * (place - static_cast<double>(below));
}

double median(const std::vector<double>& values) { return quantile(values, 0.5); }

double spread(const std::vector<double>& values) {
  return values.empty() ? 0
                        : (quantile(values, 0.75) - quantile(values, 0.25)) / 2 / median(values);
}

std::vector<Cliff> find_cliffs(const Measurements& rows) {
  std::vector<Cliff> cliffs;
  for (const auto& [text, row] : rows) {
    if (row.rates.empty()) continue;
    const RowName name(text);
    Cliff steepest{text, {}, {}, least_cliff};
    for (const auto& [axis, values] : equivalents) {
      if (std::find(values.begin(), values.end(), name.axis(axis)) == values.end()) continue;
      for (const char* value : values) {
        const auto other = rows.find(name.with(axis, value).text());
        const double factor =
            other == rows.end() ? 0 : median(other->second.rates) / median(row.rates);
        if (factor > steepest.factor) steepest = {text, axis, value, factor};
      }
    }
    if (!steepest.axis.empty()) cliffs.push_back(steepest);
  }
  std::sort(cliffs.begin(), cliffs.end(), [](const Cliff& a, const Cliff& b) {
    return a.factor != b.factor ? a.factor > b.factor : a.slow < b.slow;
  });
  return cliffs;
}

}  // namespace atomicheck::detail
