// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Benchmark rows, as both the benchmark's summary and the gate see them.

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace atomicheck::detail {

// A name is a kind and its axes: "reduce/space:cuda/strategy:direct/cells:32".
class RowName {
 public:
  explicit RowName(std::string text) : text_(std::move(text)) {}

  const std::string& text() const { return text_; }
  std::string kind() const { return text_.substr(0, text_.find('/')); }
  std::string axis(std::string_view name) const;  // empty if it has none such
  // Adds the axis or changes its value. An empty value removes it.
  RowName with(std::string_view name, std::string_view value) const;

 private:
  std::string text_;
};

// One repetition of a build, and that of the baseline's build which ran next to it.
struct Pair {
  int round = 0;
  double rate = 0;
  double baseline_rate = 0;
};

struct Measurement {
  std::string peer;           // the row of the same run that this one is judged against
  std::vector<double> rates;  // per second, one for each repetition
  std::string error;
  std::vector<double> barrier_seconds = {};  // of each rate, if read from a file
  bool size_varied = false;                  // from run to run, and the rate with it
  std::size_t disturbed = 0;  // how many of them had no launch with all threads running
  std::vector<Pair> pairs = {};
};

using Measurements = std::map<std::string, Measurement>;

inline std::string bandwidth_row(const std::string& space) {
  return "bandwidth/space:" + space + "/kind:copy";
}

// Whether the row is there for comparison: hand-written atomics, OpenMP's, or the memory bandwidth.
bool times_nothing_of_kokkos(const RowName& row);

double quantile(std::vector<double> values, double share);
double median(const std::vector<double>& values);
// Half the distance between the quartiles, as a share of the median.
double spread(const std::vector<double>& values);

// Equivalent spellings or sibling types, of which one is over three times as fast.
struct Cliff {
  std::string slow;
  std::string axis;
  std::string fast_value;
  double factor = 0;
};

// The steepest first, and at most one for each slow row.
std::vector<Cliff> find_cliffs(const Measurements& rows);

}  // namespace atomicheck::detail
