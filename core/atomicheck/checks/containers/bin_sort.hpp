// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include "atomicheck/checks/containers/site.hpp"

namespace atomicheck::detail::containers {

// BinSort(keys, begin, end, BinOp1D(bins, lowest, highest), sorts_within_bins), on `count` keys.
struct BinSortProblem {
  int count;
  int begin;
  int end;
  int bins;
  int lowest;
  int highest;
  bool sorts_within_bins;
};

// In the site's memory, until the next problem.
struct BinSortTables {
  const int* permutation;
  const int* offsets;
  const int* counts;
};

class BinSortDriver {
 public:
  virtual ~BinSortDriver() = default;
  virtual BinSortTables create_permute_vector(int* keys, const BinSortProblem& problem) = 0;
  virtual void sort(int* values, int count, int begin, int end) = 0;
};

void add_bin_sort_checks(Catalog& catalog, const Site& site, MakeDriver<BinSortDriver> make);

}  // namespace atomicheck::detail::containers
