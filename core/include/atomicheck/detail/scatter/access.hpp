// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What a kernel writes: access(i, j) += value, and access(i) += {x, y, z}.

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <type_traits>
#include <utility>

#include "atomicheck/detail/scatter/bins.hpp"

namespace atomicheck::detail::scatter {

// The numbers of one vector that go out together. Four doubles fill a sector.
inline constexpr int most_together = 4;

template <class Element>
inline constexpr int parts_of = keyed::Shape<Element, 1, true>::parts;

template <class Cells>
inline constexpr int last_dimension = int{Cells::rank} - 1;

template <class Cells, class Scalar>
Numbers<Scalar> numbers_of(const Cells& cells) {
  constexpr Index parts = parts_of<typename Cells::value_type>;
  Numbers<Scalar> numbers{reinterpret_cast<Scalar*>(cells.data()),
                          cells.size() == 0 ? 0 : static_cast<Index>(cells.span()) * parts,
                          cells.span() != cells.size(),
                          static_cast<Index>(cells.stride(last_dimension<Cells>)) * parts};
  for (int r = 0; r < int{Cells::rank}; ++r) numbers.strides[r] = cells.stride(r) * parts;
#ifdef KOKKOS_ENABLE_CUDA
  const std::size_t columns = cells.extent(last_dimension<Cells>);
  if (std::is_same_v<typename Cells::execution_space, Kokkos::Cuda> && Cells::rank > 1 &&
      parts == 1 && columns >= 2 && columns <= 16 && numbers.span <= INT32_MAX) {
    numbers.columns = static_cast<int>(columns);
    if (numbers.column_stride > 1 && numbers.column_stride >= numbers.rows())
      numbers.width = columns == 2 ? 2 : (numbers.columns + 3) / 4 * 4;
  }
#endif
  return numbers;
}

template <class Cells, class CellBins>
class Access {
 public:
  using Element = typename Cells::value_type;

  // One element of the cells.
  struct ToElement {
    const Access& access;
    Index offset;
    int column;

    KOKKOS_FORCEINLINE_FUNCTION void operator+=(const Element& value) const {
      access.template add_elements<1>(offset, column, &value);
    }
    KOKKOS_FORCEINLINE_FUNCTION void operator-=(const Element& value) const {
      *this += negative(value);
    }
    KOKKOS_FORCEINLINE_FUNCTION void operator++() const { *this += Element(1); }
    KOKKOS_FORCEINLINE_FUNCTION void operator++(int) const { *this += Element(1); }
  };

  // All elements along the last dimension.
  struct ToVector {
    const Access& access;
    Index offset;

    template <std::size_t size>
    KOKKOS_FORCEINLINE_FUNCTION void operator+=(const Element (&values)[size]) const {
      access.template add_vector<int{size}>(offset, values);
    }
    template <std::size_t size>
    KOKKOS_FORCEINLINE_FUNCTION void operator+=(const Kokkos::Array<Element, size>& values) const {
      access.template add_vector<int{size}>(offset, values.data());
    }
    template <std::size_t size>
    KOKKOS_FORCEINLINE_FUNCTION void operator-=(const Element (&values)[size]) const {
      subtract(values, std::make_index_sequence<size>());
    }
    template <std::size_t size>
    KOKKOS_FORCEINLINE_FUNCTION void operator-=(const Kokkos::Array<Element, size>& values) const {
      subtract(values.data(), std::make_index_sequence<size>());
    }

    template <std::size_t... I>
    KOKKOS_FORCEINLINE_FUNCTION void subtract(const Element* values,
                                              std::index_sequence<I...> /*each*/) const {
      const Element opposite[] = {negative(values[I])...};
      *this += opposite;
    }
  };

  KOKKOS_FORCEINLINE_FUNCTION Access(const Cells& cells, const CellBins& bins)
      : cells_(cells), bins_(bins), own_(bins.own()) {}

  template <class... Indices>
  KOKKOS_FORCEINLINE_FUNCTION auto operator()(Indices... indices) const {
    constexpr int count = sizeof...(Indices);
    static_assert(count == int{Cells::rank} || (count > 0 && count == last_dimension<Cells>),
                  "atomicheck::Scatter: give one index for each dimension of the cells, or leave "
                  "out the last to add a vector");
    if constexpr (count == int{Cells::rank}) {
      int column = 0;
      ((column = static_cast<int>(indices)), ...);
      return ToElement{*this, offset_of(Dimensions(), indices...), column};
    } else {
      return ToVector{*this, offset_of(Dimensions(), indices..., 0)};
    }
  }

 private:
  using Scalar = typename CellBins::Scalar;
  using Dimensions = std::make_integer_sequence<int, int{Cells::rank}>;
  static constexpr int parts = parts_of<Element>;

  template <int dimension>
  KOKKOS_FORCEINLINE_FUNCTION Index stride() const {
    using Layout = typename Cells::array_layout;
    constexpr bool is_innermost =
        std::is_same_v<Layout, Kokkos::LayoutLeft>
            ? dimension == 0
            : std::is_same_v<Layout, Kokkos::LayoutRight> && dimension == last_dimension<Cells>;
    return is_innermost ? parts : bins_.cells().strides[dimension];
  }

  // Kokkos's own arithmetic may wrap round, so the compiler could not share it among neighbours.
  template <int... D, class... Indices>
  KOKKOS_FORCEINLINE_FUNCTION Index offset_of(std::integer_sequence<int, D...> /*dimensions*/,
                                              Indices... indices) const {
#ifdef KOKKOS_ENABLE_DEBUG_BOUNDS_CHECK
    static_cast<void>(cells_(indices...));
#endif
    return (... + (static_cast<Index>(indices) * stride<D>()));
  }

  KOKKOS_FORCEINLINE_FUNCTION static Element negative(const Element& value) {
    return static_cast<Element>(-static_cast<Unsigned<Element>>(value));
  }

  template <int size>
  KOKKOS_FORCEINLINE_FUNCTION void add_elements(Index offset, int column,
                                                const Element* values) const {
    add_numbers(offset, column, reinterpret_cast<const Scalar*>(values),
                std::make_integer_sequence<int, size * parts>());
  }

  template <int... I>
  KOKKOS_FORCEINLINE_FUNCTION void add_numbers(Index offset, int column, const Scalar* values,
                                               std::integer_sequence<int, I...> each) const {
    bins_.add(own_, offset, column, each, values[I]...);
  }

  template <int size, int first = 0>
  KOKKOS_FORCEINLINE_FUNCTION void add_vector(Index offset, const Element* values) const {
    constexpr int last = last_dimension<Cells>;
    if constexpr (int{Cells::rank_dynamic} <= last) {
      static_assert(size == Cells::static_extent(last),
                    "atomicheck::Scatter: a vector must be as long as the cells' last dimension");
    } else if (first == 0 && cells_.extent(last) != size) {
      return Kokkos::abort(
          "atomicheck::Scatter: a vector must be as long as the cells' last dimension");
    }
    constexpr int count =
        size - first < most_together / parts ? size - first : most_together / parts;
    const Index step = stride<last>();
    if (step == parts || (!CellBins::has_pages && bins_.cells().width != 0)) {
      add_elements<count>(offset + first * step, first, values + first);
    } else {
      for (int i = first; i < first + count; ++i) add_elements<1>(offset + i * step, i, values + i);
    }
    if constexpr (first + count < size) add_vector<size, first + count>(offset, values);
  }

  const Cells& cells_;
  const CellBins& bins_;
  mutable typename CellBins::Own own_;  // or g++ would keep a const Access in memory
};

}  // namespace atomicheck::detail::scatter
