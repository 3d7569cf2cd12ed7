// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <Kokkos_Sort.hpp>

#include <optional>

#include "atomicheck/checks/containers/bin_sort.hpp"

namespace atomicheck::detail::containers {

template <class Execution>
class KokkosBinSort final : public BinSortDriver {
  using Ints = Kokkos::View<int*, Execution>;
  using Bins = Kokkos::BinOp1D<Ints>;

 public:
  BinSortTables create_permute_vector(int* keys, const BinSortProblem& problem) override {
    sorter_.emplace(Ints(keys, problem.count), problem.begin, problem.end,
                    Bins(problem.bins, problem.lowest, problem.highest), problem.sorts_within_bins);
    sorter_->create_permute_vector();
    return {sorter_->get_permute_vector().data(), sorter_->get_bin_offsets().data(),
            sorter_->get_bin_count().data()};
  }

  void sort(int* values, int count, int begin, int end) override {
    sorter_->sort(Ints(values, count), begin, end);
  }

 private:
  std::optional<Kokkos::BinSort<Ints, Bins, typename Ints::device_type, int>> sorter_;
};

template <class Execution>
void add_bin_sort(Catalog& catalog, const Site& site) {
  add_bin_sort_checks(catalog, site, make_driver<BinSortDriver, KokkosBinSort<Execution>>);
}

}  // namespace atomicheck::detail::containers
