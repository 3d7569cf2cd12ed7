// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Idioms in which many threads add into the same cells. Like the others in this folder they need
// only Kokkos, so that you can copy them.

#include <Kokkos_Core.hpp>
#include <Kokkos_ScatterView.hpp>
#include <cstdint>

namespace atomicheck::detail::patterns {

template <class T, class Space>
using Array = Kokkos::View<T*, Space>;

// Each bond pulls its two atoms with opposite forces. `forces` has three components per atom.
template <class Space>
void scatter_forces(const Array<int, Space>& first, const Array<int, Space>& second,
                    const Array<double, Space>& pull, const Array<double, Space>& forces) {
  const Kokkos::View<double*, Space, Kokkos::MemoryTraits<Kokkos::Atomic>> total = forces;
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Space>(0, first.extent(0)), KOKKOS_LAMBDA(int bond) {
        for (int axis = 0; axis < 3; ++axis) {
          total(3 * first(bond) + axis) += pull(3 * bond + axis);
          total(3 * second(bond) + axis) -= pull(3 * bond + axis);
        }
      });
}

// In Kokkos 4, update() of an atomic product does not compile.
template <class Operation, class Cell>
KOKKOS_FUNCTION void combine(Cell cell, double value) {
  if constexpr (std::is_same_v<Operation, Kokkos::Experimental::ScatterProd>) {
    cell *= value;
  } else {
    cell.update(value);
  }
}

// Combines each particle's charge into its grid cell.
template <class Operation, class Duplication, class Contribution, class Space>
void deposit(const Array<int, Space>& cell_of, const Array<double, Space>& charge,
             Array<double, Space>& grid) {
  Kokkos::Experimental::ScatterView<double*, typename Array<double, Space>::array_layout, Space,
                                    Operation, Duplication, Contribution>
      scatter(grid);
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Space>(0, cell_of.extent(0)), KOKKOS_LAMBDA(int particle) {
        auto cells = scatter.access();
        combine<Operation>(cells(cell_of(particle)), charge(particle));
      });
  Kokkos::Experimental::contribute(grid, scatter);
}

// y += transpose(A) * x, for A in compressed rows.
template <class Space>
void multiply_transposed(const Array<int, Space>& row_start, const Array<int, Space>& column,
                         const Array<double, Space>& value, const Array<double, Space>& x,
                         const Array<double, Space>& y) {
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Space>(0, x.extent(0)), KOKKOS_LAMBDA(int row) {
        for (int entry = row_start(row); entry < row_start(row + 1); ++entry) {
          Kokkos::atomic_add(&y(column(entry)), value(entry) * x(row));
        }
      });
}

// The lightest item of each group. With the weight above the index, one min compares both, and a
// tie goes to the lower index. `best` starts with all bits set.
template <class Space>
void find_lightest(const Array<int, Space>& group, const Array<int, Space>& weight,
                   const Array<std::uint64_t, Space>& best) {
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Space>(0, group.extent(0)), KOKKOS_LAMBDA(int item) {
        Kokkos::atomic_min(&best(group(item)),
                           static_cast<std::uint64_t>(weight(item)) << 32 | item);
      });
}

}  // namespace atomicheck::detail::patterns
