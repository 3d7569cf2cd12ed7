// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The input of a keyed reduction, and the check of its result.

#include <Kokkos_Core.hpp>
#include <cmath>
#include <cstdint>
#include <tuple>

#include "atomicheck/backend/runs_on_cpu.hpp"
#include "atomicheck/bench/arrays.hpp"
#include "atomicheck/bench/operations.hpp"
#include "atomicheck/bench/reduce_cases.hpp"
#include "atomicheck/model/random.hpp"

namespace atomicheck::detail::bench {

struct DrawKeys {
  Keys keys;
  int cells;
  std::int64_t count;
  int side;  // of a cube of as many nodes as there are cells
  int* to;

  // Eight items in a row go to the corners of one cell of the mesh. Particles are sorted by cell,
  // and have since moved by up to one along two axes.
  KOKKOS_FUNCTION std::int64_t corner(std::int64_t i) const {
    std::int64_t node = i / 8 * 8 * cells / count + i % 2 + (i / 2 % 2 + i / 4 % 2 * side) * side;
    if (keys == Keys::deposit) {
      const auto move = static_cast<int>(scramble(i / 8 + 1) % 9);
      node += std::int64_t{2} * cells + (move % 3 - 1) + (move / 3 - 1) * side;
    }
    return node;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    constexpr int reach = 256;  // of an atom's neighbours, in an order that follows space
    std::uint64_t key = scramble(i + 1);
    if (keys == Keys::zipf) {
      // Rank r has a chance of about 1/r. The prime scatters the common keys over the cells.
      const float uniform = static_cast<float>(key >> 40) * 0x1p-24F;
      key = static_cast<std::uint64_t>(Kokkos::exp2(uniform * Kokkos::log2(cells + 1.0F))) *
            0x9e3779b1;
    } else if (keys == Keys::sorted) {
      key = i * cells / count;
    } else if (keys == Keys::local) {
      key = i * cells / count + (cells - 1LL) * reach + key % (2 * reach + 1);
    } else if (keys != Keys::uniform) {
      key = corner(i);
    }
    to[i] = static_cast<int>(key % cells);
  }
};

struct FillKeys {
  const ReduceShape& shape;
  std::int64_t count;

  template <class Execution>
  void fill(const Execution& /*space*/, const Array<int, Execution>& keys) const {
    if (shape.file_keys) {
      const std::size_t size = shape.file_keys->size();
      return Kokkos::deep_copy(
          Array<int, Execution>(keys.data(), size),
          Kokkos::View<const int*, Kokkos::HostSpace>(shape.file_keys->data(), size));
    }
    const auto side = static_cast<int>(std::lround(std::cbrt(shape.cells)));
    Kokkos::parallel_for("fill", Range<Execution>(0, static_cast<std::int64_t>(keys.size())),
                         DrawKeys{shape.keys, shape.cells, count, side, keys.data()});
  }
};

// Whole numbers. For a sum, so few are non-zero that the type holds every partial sum. Sums of
// float and double also get fractions that cannot add up to a half, since the cost of a
// reproducible sum grows with the bits in use.
template <class T>
struct FillValues {
  std::int64_t period;  // 0 for min and max
  T* to = nullptr;

  KOKKOS_FUNCTION void operator()(std::int64_t i) const {
    const std::uint64_t bits = scramble(~i);
    const int draw = static_cast<int>(bits % (2 * value_bound - 1)) - value_bound + 1;
    to[i] = number<T>(period == 0 ? draw : i % period == 0 ? 1 : 0);
    if constexpr (std::is_same_v<T, Complex>) to[i].imag(draw);
    if constexpr (has_fractions<T>) {
      const double fraction = 0x1p-28 + 0x1p-80 * static_cast<double>(bits >> 12);
      if (period != 0 && bits >> 54 == 0) to[i] = 0;  // as in real data, a few are tiny
      if (period != 0) to[i] += T(draw < 0 ? -fraction : draw > 0 ? fraction : 0);
    }
  }

  template <class Execution>
  void fill(const Execution& /*space*/, const Array<T, Execution>& values) const {
    Kokkos::parallel_for("fill", Range<Execution>(0, static_cast<std::int64_t>(values.size())),
                         FillValues{period, values.data()});
  }
};

struct Ones {
  KOKKOS_FUNCTION int operator[](std::int64_t /*index*/) const { return 1; }
};

// With components, the values and the cells have rank 2, in the space's default layout.
template <class ExecutionSpace, class Operation, class Type, bool HasComponents = false>
struct Problem {
  using Execution = ExecutionSpace;
  using Op = Operation;
  using T = Type;
  static constexpr bool has_components = HasComponents;
  static constexpr bool counts = std::is_same_v<Op, Count>;
  using Values = std::conditional_t<counts, Ones, const T*>;
  template <class Element>
  using Data = std::conditional_t<has_components, Element**, Element*>;

  const int* keys;
  Values values;
  std::int64_t count;
  T* cells;
  int cell_count;
  int columns;

  KOKKOS_FUNCTION int components() const { return has_components ? columns : 1; }
  KOKKOS_FUNCTION std::int64_t place(std::int64_t row, int component, std::int64_t rows) const {
    constexpr bool is_left = std::is_same_v<typename Execution::array_layout, Kokkos::LayoutLeft>;
    return !has_components ? row : is_left ? row + component * rows : row * columns + component;
  }
  KOKKOS_FUNCTION T value(std::int64_t item, int component) const {
    return T(values[place(item, component, count)]);
  }
  KOKKOS_FUNCTION T& cell(int key, int component) const {
    return cells[place(key, component, cell_count)];
  }

  template <class Element>
  Kokkos::View<Data<Element>, Execution> view_of(Element* data, std::int64_t rows) const {
    if constexpr (has_components) {
      return Kokkos::View<Element**, Execution>(data, rows, columns);
    } else {
      return Kokkos::View<Element*, Execution>(data, rows);
    }
  }

  static std::int64_t most_items(const ReduceShape& shape) {
    if (shape.items != 0) return shape.items;
    const std::int64_t usual_keys = runs_on_cpu<Execution>() ? 1 << 23 : 1 << 28;
    return counts ? usual_keys : usual_keys / 4;
  }

  // A shape that has a number of items gives its first `count`.
  static Problem make(const ReduceShape& shape, const Array<T, Execution>& cells,
                      std::int64_t count) {
    const std::int64_t all = shape.items != 0 ? shape.items : count;
    const bool follows_items = shape.keys != Keys::uniform && shape.keys != Keys::zipf;
    const std::tuple key{shape.keys, shape.cells, follows_items ? all : 0};
    Values values{};
    if constexpr (!counts) {
      constexpr int digits = std::is_same_v<T, float>  ? 24
                             : !is_half<T>             ? 30
                             : std::is_same_v<T, Half> ? 11
                                                       : 8;
      const std::int64_t period =
          is_sum<Op> ? ((most_items(shape) * shape.components - 1) >> digits) + 1 : 0;
      values = cached<T, Execution>(period, count * shape.components, FillValues<T>{period}).data();
    }
    return {cached<int, Execution>(key, all, FillKeys{shape, all}).data(),
            values,
            count,
            cells.data(),
            shape.cells,
            shape.components};
  }
};

// Uses no atomic. A sum must match as a weighted total; an extreme must bound its values and be
// one.
template <class P>
struct Verify {
  using T = typename P::T;
  P problem;
  char* attained;
  bool over_cells;

  KOKKOS_FUNCTION static std::uint64_t whole(T value) {
    if constexpr (std::is_same_v<T, Complex>) {
      return std::int64_t(Kokkos::round(value.real())) + scramble(1) * std::int64_t(value.imag());
    } else if constexpr (is_half<T>) {
      return std::int64_t(static_cast<float>(value));
    } else if constexpr (has_fractions<T>) {
      return std::int64_t(Kokkos::round(value));
    } else {
      return std::int64_t(value);
    }
  }

  KOKKOS_FUNCTION void operator()(std::int64_t i, std::uint64_t& wrong) const {
    const int key = over_cells ? static_cast<int>(i) : problem.keys[i];
    for (int component = 0; component < problem.components(); ++component) {
      const std::int64_t place = problem.place(key, component, problem.cell_count);
      if constexpr (is_sum<typename P::Op>) {
        const std::uint64_t weight = (place + 1ULL) * (place + 0x9e3779b97f4a7c15) | 1;
        wrong += over_cells ? 0 - weight * whole(problem.cells[place])
                            : weight * whole(problem.value(i, component));
      } else if (const T cell = problem.cells[place]; over_cells) {
        if (attained[place] == 0 && cell != P::Op::template identity<T>()) ++wrong;
      } else {
        const T value = problem.value(i, component);
        if (P::Op::combine(cell, value) != cell) ++wrong;
        if (value == cell && attained[place] == 0) attained[place] = 1;
      }
    }
  }
};

template <class P>
bool is_solved(const P& problem) {
  using Execution = typename P::Execution;
  const Array<char, Execution> attained(
      "attained", is_sum<typename P::Op> ? 0 : std::size_t(problem.cell_count) * problem.columns);
  std::uint64_t wrong[2] = {};
  for (const bool over_cells : {false, true}) {
    Kokkos::parallel_reduce(
        "verify", Range<Execution>(0, over_cells ? problem.cell_count : problem.count),
        Verify<P>{problem, attained.data(), over_cells}, wrong[over_cells ? 1 : 0]);
  }
  return wrong[0] + wrong[1] == 0;
}

}  // namespace atomicheck::detail::bench
