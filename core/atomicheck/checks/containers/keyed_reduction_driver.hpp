// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <cstring>

#include "atomicheck/checks/containers/keyed_reduction.hpp"
#include "atomicheck/checks/containers/kokkos_site.hpp"
#include "atomicheck/model/types.hpp"
#include "atomicheck/reduce_by_key.hpp"

namespace atomicheck::detail::containers {

// Planted faults take its place.
struct ReduceByKey {
  template <class... Arguments>
  static void call(Arguments&&... arguments) {
    reduce_by_key(arguments...);
  }
};

template <class Number>
NumberFormat format_of(std::size_t element_bytes) {
  using Between = std::conditional_t<is_integer<Number>, std::int64_t,
                                     std::conditional_t<is_half<Number>, float, double>>;
  return {sizeof(Number), static_cast<int>(element_bytes / sizeof(Number)), is_integer<Number>,
          [](double number, std::byte* to) {
            const auto value = static_cast<Number>(static_cast<Between>(number));
            std::memcpy(to, static_cast<const void*>(&value), sizeof(Number));
          },
          [](const std::byte* from) {
            Number value{};
            std::memcpy(static_cast<void*>(&value), from, sizeof(Number));
            return static_cast<double>(static_cast<Between>(value));
          }};
}

template <class Execution, KeyedOperation operation, class T, class Key, bool has_columns,
          class Subject>
class StridedReduction final : public KeyedDriver {
 public:
  void reduce(const StridedArray& keys, const StridedArray& values, const StridedArray& cells,
              bool own_resources) override {
    const auto call = [&](const auto& from, const auto&... options) {
      const auto key_view = view_of<const Key, false>(keys);
      const auto cell_view = view_of<T, has_columns>(cells);
      wake_threads(space_of<Execution>());
      if (!own_resources) return Subject::call(Execution(), key_view, from, cell_view, options...);
      Subject::call(instance_, key_view, from, cell_view, options..., workspace_);
    };
    [[maybe_unused]] const auto from = view_of<const T, has_columns>(values);
    [[maybe_unused]] T unused{};
    if constexpr (operation == KeyedOperation::count) call(ones);
    if constexpr (operation == KeyedOperation::sum || operation >= KeyedOperation::scatter)
      call(from);
    if constexpr (operation == KeyedOperation::min) call(from, atomicheck::minimum);
    if constexpr (operation == KeyedOperation::max) call(from, atomicheck::maximum);
    if constexpr (operation == KeyedOperation::bit_or) call(from, Kokkos::BOr<T>(unused));
    if constexpr (operation == KeyedOperation::min_loc)
      call(from, Kokkos::MinLoc<int, int>(unused));
    if constexpr (operation == KeyedOperation::reproducible_sum) call(from, reproducible);
  }

 private:
  // One type of View serves all layouts, which saves compile time.
  template <class Element, bool is_rank_2>
  static auto view_of(const StridedArray& array) {
    using View = Kokkos::View<std::conditional_t<is_rank_2, Element**, Element*>,
                              Kokkos::LayoutStride, Execution>;
    Kokkos::LayoutStride layout(array.rows, array.row_stride);
    if (is_rank_2)
      layout =
          Kokkos::LayoutStride(array.rows, array.row_stride, array.columns, array.column_stride);
    return View(static_cast<Element*>(array.data), layout);
  }

  static Execution own_instance() {
    if constexpr (runs_on_host<Execution>) {
      return {};
    } else {
      return halves_of(Execution(), 0).back();
    }
  }

  Execution instance_ = own_instance();
  ReduceByKeyWorkspace<Execution> workspace_;
};

// `Number` is what T is made of.
template <class Execution, KeyedOperation operation, class T, class Number = T, class Key = int,
          bool has_columns = false, class Subject = ReduceByKey>
void add_keyed_reduction(Catalog& catalog, const Site& site, const char* type) {
  add_keyed_reduction_checks(
      catalog, site,
      {operation, type, has_columns, format_of<Key>(sizeof(Key)), format_of<Number>(sizeof(T)),
       make_driver<KeyedDriver,
                   StridedReduction<Execution, operation, T, Key, has_columns, Subject>>});
}

}  // namespace atomicheck::detail::containers
