// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Checks the arguments of reduce_by_key, and puts them in the form that the methods take.

#include <Kokkos_Core.hpp>
#include <atomic>
#include <limits>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "atomicheck/detail/reduce_by_key/key_range.hpp"
#include "atomicheck/detail/reduce_by_key/reproducible.hpp"

namespace atomicheck::detail::keyed {

struct Reproducible {};

template <class T>
inline constexpr bool is_operation = is_extreme<T> || Kokkos::is_reducer<T>::value;

inline Sum operation_among() { return {}; }

template <class First, class... Rest>
auto operation_among([[maybe_unused]] const First& first, [[maybe_unused]] const Rest&... rest) {
  if constexpr (is_operation<First>) {
    return operation_for(first);
  } else {
    return operation_among(rest...);
  }
}

template <class Wanted, class First, class... Rest>
Wanted& buffers_among([[maybe_unused]] First& first, [[maybe_unused]] Rest&... rest) {
  if constexpr (std::is_base_of_v<Wanted, First>) {
    return first;
  } else {
    return buffers_among<Wanted>(rest...);
  }
}

template <class Execution, class View>
constexpr bool can_reach() {
  if constexpr (Kokkos::is_view<View>::value) {
    return Kokkos::SpaceAccessibility<Execution, typename View::memory_space>::accessible;
  } else {
    return true;
  }
}

template <class Keys, class Values, class CellView>
void require_extents(const Keys& keys, const Values& values, const CellView& cells) {
  if constexpr (Kokkos::is_view<Values>::value) {
    static_assert(int{Values::rank} == int{CellView::rank},
                  "atomicheck::reduce_by_key: the values and the cells must have the same rank");
    if (values.extent(0) != keys.extent(0)) {
      throw std::invalid_argument("atomicheck::reduce_by_key: there are " +
                                  std::to_string(keys.extent(0)) + " keys, but " +
                                  std::to_string(values.extent(0)) + " values");
    }
    if (CellView::rank == 2 && values.extent(1) != cells.extent(1)) {
      throw std::invalid_argument(
          "atomicheck::reduce_by_key: the values have " + std::to_string(values.extent(1)) +
          " columns, but the cells have " + std::to_string(cells.extent(1)));
    }
  }
}

template <bool is_reproducible, bool checks_keys, class Execution, class Op, class Keys,
          class Values, class CellView, class MemorySpace>
void reduce_views(const Execution& exec, const Op& op, const Keys& keys, const Values& values,
                  const CellView& view, Buffers<MemorySpace>& buffers) {
  using Element = typename CellView::value_type;
  constexpr bool has_columns = CellView::rank == 2;
  // Nobody reads a sum before it is whole, so the parts of a complex number need not change
  // together.
  using S = Shape<Element, has_columns ? 0 : 1,
                  is_sum<Op> && (is_reproducible || !runs_on_host<Execution>)>;
  using T = typename S::Scalar;
  const S shape{has_columns ? static_cast<int>(view.extent(1)) : 1};
  // No key reaches the cells past its largest value.
  const auto last_key =
      static_cast<std::uint64_t>(std::numeric_limits<typename Keys::non_const_value_type>::max());
  const auto cell_count =
      static_cast<Index>(view.extent(0) > last_key ? last_key + 1 : view.extent(0));
  const Cells<S> cells{shape, reinterpret_cast<T*>(view.data()), cell_count,
                       static_cast<Index>(view.stride(0)) * S::parts,
                       static_cast<Index>(view.stride(has_columns ? 1 : 0)) * S::parts};
  using Items = ItemsBase<Keys, Source<Values, Element, has_columns, S>, checks_keys>;
  std::atomic<bool> skipped_a_key = false;
  const Items items{keys,
                    {values, shape},
                    static_cast<Index>(keys.extent(0)),
                    static_cast<Index>(view.extent(0)),
                    &skipped_a_key,
                    static_cast<typename Items::Key>(cell_count - 1)};
  if (items.count == 0) return;

  if (view.size() == 0) {
    if (!checks_keys || cell_count != 0) return;
    if constexpr (runs_on_host<Execution>) {
      skipped_a_key = true;
    } else {
      Kokkos::parallel_for("atomicheck::reduce_by_key", Range<Execution>(exec, 0, 1),
                           AbortOnFirstKey<Items>{items});
    }
  } else if constexpr (is_reproducible && !std::is_integral_v<T>) {
    static_assert(
        is_sum<Op> && has_exact_sum<T>,
        "atomicheck::reproducible is for sums of float, double, half_t, bhalf_t and complex "
        "numbers. Give a struct of them as a View of rank 2.");
    sum_reproducibly(exec, items, cells, buffers);
  } else {
    reduce_in_any_order(exec, op, items, cells, buffers);
  }

  if constexpr (runs_on_host<Execution>) {
    exec.fence("atomicheck::reduce_by_key: before another call may use its workspace");
    if (skipped_a_key)
      throw std::out_of_range(key_error(keys.data(), keys.stride(0), 0, items.cell_count).text());
  }
}

}  // namespace atomicheck::detail::keyed
