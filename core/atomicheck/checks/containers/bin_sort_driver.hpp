// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <Kokkos_Sort.hpp>

#include <optional>

#include "atomicheck/checks/containers/bin_sort.hpp"

namespace atomicheck::detail::containers {

template <class Execution, int Axes, int MostValueRank>
class KokkosBinSort final : public BinSortDriver {
  template <class Data>
  using Rows = Kokkos::View<Data, Kokkos::LayoutRight, Execution>;
  using Ints = Kokkos::View<int*, Execution>;
  using Keys = std::conditional_t<Axes == 1, Ints, Rows<int**>>;
  using Bins = std::conditional_t<Axes == 1, Kokkos::BinOp1D<Keys>, Kokkos::BinOp3D<Keys>>;

 public:
  void create(int* keys, const BinSortProblem& problem) override {
    if constexpr (Axes == 1) {
      construct(Keys(keys, problem.count),
                Bins(problem.bins[0], problem.lowest[0], problem.highest[0]), problem);
    } else {
      std::array<int, 3> bins = problem.bins;
      construct(Keys(keys, problem.count, 3),
                Bins(bins.data(), problem.lowest.data(), problem.highest.data()), problem);
    }
  }

  BinSortTables create_permute_vector(bool on_instance) override {
    on_instance ? sorter_->create_permute_vector(Execution()) : sorter_->create_permute_vector();
    const auto permutation = sorter_->get_permute_vector();
    const auto offsets = sorter_->get_bin_offsets();
    const auto counts = sorter_->get_bin_count();
    return {permutation.data(),        offsets.data(),        counts.data(),
            permutation.extent_int(0), offsets.extent_int(0), counts.extent_int(0)};
  }

  void sort([[maybe_unused]] const BinSortValues& values) override {
    [[maybe_unused]] const std::array<int, 3>& n = values.extents;
    if constexpr (MostValueRank >= 1) {
      if (values.rank == 1) sort_view(Ints(values.data, n[0]), values);
    }
    if constexpr (MostValueRank >= 3) {
      if (values.rank == 2) sort_view(Rows<int**>(values.data, n[0], n[1]), values);
      if (values.rank == 3) sort_view(Rows<int***>(values.data, n[0], n[1], n[2]), values);
    }
  }

 private:
  void construct(const Keys& keys, const Bins& bins, const BinSortProblem& problem) {
    const bool within = problem.sorts_within_bins;
    if (problem.names_range && problem.on_instance) {
      sorter_.emplace(Execution(), keys, problem.begin, problem.end, bins, within);
    } else if (problem.names_range) {
      sorter_.emplace(keys, problem.begin, problem.end, bins, within);
    } else if (problem.on_instance) {
      sorter_.emplace(Execution(), keys, bins, within);
    } else {
      sorter_.emplace(keys, bins, within);
    }
  }

  template <class View>
  void sort_view(const View& view, const BinSortValues& values) {
    if (values.names_range) {
      values.on_instance ? sorter_->sort(Execution(), view, values.begin, values.end)
                         : sorter_->sort(view, values.begin, values.end);
    } else {
      values.on_instance ? sorter_->sort(Execution(), view) : sorter_->sort(view);
    }
  }

  std::optional<Kokkos::BinSort<Keys, Bins, typename Ints::device_type, int>> sorter_;
};

template <class Execution, int Axes = 1, int MostValueRank = 1>
void add_bin_sort(Catalog& catalog, const Site& site) {
  add_bin_sort_checks(catalog, site, {Axes, MostValueRank, KOKKOS_VERSION >= 40700},
                      make_driver<BinSortDriver, KokkosBinSort<Execution, Axes, MostValueRank>>);
}

}  // namespace atomicheck::detail::containers
