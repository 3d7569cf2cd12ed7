// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Sums that a kernel adds to any cells of a View, faster than with atomics, and reproducibly if
// asked. It needs only Kokkos and C++17. docs/sums.md is its manual.

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <type_traits>

#include "atomicheck/detail/scatter/access.hpp"

namespace atomicheck {
namespace detail::scatter {

template <class View>
using NumberOf = typename keyed::PartsOf<typename View::value_type>::Type;

template <class View, class Sum>
class Base {
 public:
  using execution_space = typename View::execution_space;

  // Call it in each iteration, and add through what it returns.
  KOKKOS_FORCEINLINE_FUNCTION auto access() const { return Access<Cells, CellBins>(cells_, bins_); }

  // Adds all that has been scattered to the cells, after the earlier work of `exec`.
  void contribute(const execution_space& exec) const { bins_.contribute(exec); }

  // The same after all earlier work, and waits for it.
  void contribute() const { contribute_between_fences(execution_space()); }

  // The memory that it holds beside the cells.
  std::size_t bytes() const { return bins_.bytes(); }

 protected:
  // Without traits, of which Atomic would hide the addresses.
  using Cells = Kokkos::View<typename View::data_type, typename View::array_layout,
                             typename View::device_type>;
  using CellBins = Bins<Sum, typename View::device_type>;

  static_assert(Kokkos::is_view<View>::value && int{View::rank} > 0,
                "atomicheck::Scatter: the cells must be a Kokkos::View of rank 1 or more");
  static_assert(std::is_arithmetic_v<NumberOf<View>> && !std::is_const_v<NumberOf<View>> &&
                    (sizeof(NumberOf<View>) == 4 || sizeof(NumberOf<View>) == 8),
                "atomicheck::Scatter: the cells must be writable numbers of 4 or 8 bytes, or "
                "complex numbers of those");

  bool has_cells(const Cells& cells) const {
    bool same = cells.data() == cells_.data();
    for (int r = 0; r < int{View::rank}; ++r)
      same &= cells.extent(r) == cells_.extent(r) && cells.stride(r) == cells_.stride(r);
    return same;
  }

  void contribute_between_fences(const execution_space& exec) const {
    Kokkos::fence("atomicheck::Scatter: before its contribution");
    contribute(exec);
    Kokkos::fence("atomicheck::Scatter: after its contribution");
  }

  void replace(const Cells& cells, const Sum& sum, const execution_space& exec) {
    contribute_between_fences(exec);
    bins_ = CellBins(exec, numbers_of<Cells, typename Sum::Scalar>(cells), sum);
    cells_ = cells;
  }

  Cells cells_;
  CellBins bins_;
};

}  // namespace detail::scatter

// Like a View, it is copied into kernels, its copies share their memory, and it must go before
// Kokkos::finalize. Its bins are on the device of `exec`.
template <class View>
class Scatter
    : public detail::scatter::Base<View,
                                   detail::scatter::PlainSum<detail::scatter::NumberOf<View>>> {
 public:
  Scatter() = default;
  explicit Scatter(const View& cells, const typename View::execution_space& exec = {}) {
    attach(cells, exec);
  }

  // Contributes to the present cells, and turns to these. It costs nothing if they are the same.
  void attach(const View& cells, const typename View::execution_space& exec = {}) {
    if (!this->has_cells(cells)) this->replace(cells, {}, exec);
  }
};

// Its bits depend on neither the order of the adds, the threads nor the backend. Each value is cut
// by less than bound * 2^-55. One above the bound is slower, but as exact.
template <class View>
class ReproducibleScatter
    : public detail::scatter::Base<
          View, detail::scatter::FixedPointSum<detail::scatter::NumberOf<View>>> {
  static_assert(std::is_floating_point_v<detail::scatter::NumberOf<View>>,
                "atomicheck::ReproducibleScatter: sums of integers are reproducible anyway, so "
                "use atomicheck::Scatter");

 public:
  ReproducibleScatter() = default;
  ReproducibleScatter(const View& cells, double bound,
                      const typename View::execution_space& exec = {}) {
    attach(cells, bound, exec);
  }

  void attach(const View& cells, double bound, const typename View::execution_space& exec = {}) {
    const detail::scatter::FixedPointSum<detail::scatter::NumberOf<View>> sum(bound);
    if (!this->has_cells(cells) || sum.unit != this->bins_.sum().unit)
      this->replace(cells, sum, exec);
  }
};

}  // namespace atomicheck
