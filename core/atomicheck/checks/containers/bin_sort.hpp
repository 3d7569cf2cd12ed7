// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <array>

#include "atomicheck/checks/containers/site.hpp"

namespace atomicheck::detail::containers {

// BinSort(keys, begin, end, BinOp(bins, lowest, highest), sorts_within_bins), on `count` keys.
// BinOp1D has only the first axis.
struct BinSortProblem {
  int count;
  int begin;
  int end;
  std::array<int, 3> bins;
  std::array<int, 3> lowest;
  std::array<int, 3> highest;
  bool sorts_within_bins;
  bool names_range;
  bool on_instance;
};

// In the site's memory, until the next problem.
struct BinSortTables {
  const int* permutation;
  const int* offsets;
  const int* counts;
  int places;
  int offset_count;
  int bins;
};

// A View in LayoutRight, whose extents are 1 beyond its rank.
struct BinSortValues {
  int* data;
  int rank;
  std::array<int, 3> extents;
  int begin;
  int end;
  bool names_range;
  bool on_instance;
};

class BinSortDriver {
 public:
  virtual ~BinSortDriver() = default;
  virtual void create(int* keys, const BinSortProblem& problem) = 0;
  virtual BinSortTables create_permute_vector(bool on_instance) = 0;
  virtual void sort(const BinSortValues& values) = 0;
};

// The template arguments of a BinSort. To save compile time, only some kinds sort values.
struct BinSortKind {
  int axes;
  int most_value_rank;
  bool ignores_empty_values;
};

void add_bin_sort_checks(Catalog& catalog, const Site& site, BinSortKind kind,
                         MakeDriver<BinSortDriver> make);

}  // namespace atomicheck::detail::containers
