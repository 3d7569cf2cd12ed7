// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The user's Views and functors, as the methods see them.
//
// A cell is a row of slots. An item has a key and one or more components, and each component adds
// `pieces` deposits to slots of its cell. Only a reproducible sum has more than one piece.

#include <Kokkos_Core.hpp>
#include <atomic>
#include <cstdint>
#include <type_traits>

#include "atomicheck/detail/reduce_by_key/operations.hpp"

namespace atomicheck::detail::keyed {

using Index = std::int64_t;

template <class Execution>
using Range = Kokkos::RangePolicy<Execution, Kokkos::IndexType<Index>>;

template <class Execution>
inline constexpr bool runs_on_host =
    Kokkos::SpaceAccessibility<Execution, Kokkos::HostSpace>::accessible;

constexpr Index divide_up(Index a, Index b) { return (a + b - 1) / b; }

template <class T>
struct PartsOf {
  using Type = T;
};
template <class Real>
struct PartsOf<Kokkos::complex<Real>> {
  using Type = Real;
};

// The elements of a cell: one for a View of rank 1, or its columns, of which 0 means any number.
// `Split` makes two scalars of a complex number.
template <class Element, int Columns, bool Split>
struct Shape {
  using Scalar = std::conditional_t<Split, typename PartsOf<Element>::Type, Element>;
  static constexpr int parts = std::is_same_v<Scalar, Element> ? 1 : 2;
  static constexpr int fixed_size = Columns * parts;

  int columns = Columns;

  KOKKOS_FUNCTION int size() const { return (Columns == 0 ? columns : Columns) * parts; }
};

template <class S>
struct Cells {
  using Value = typename S::Scalar;

  S shape;
  Value* data;
  Index count;
  Index cell_stride;  // both in scalars
  Index column_stride;

  static Cells contiguous(S shape, Value* data, Index count) {
    return {shape, data, count, shape.size(), S::parts};
  }

  bool is_contiguous() const {
    return cell_stride == slots() && (shape.columns == 1 || column_stride == S::parts);
  }
  Cells from(Index first, Index most) const {
    return {shape, data + first * cell_stride, Kokkos::min(most, count - first), cell_stride,
            column_stride};
  }

  KOKKOS_FUNCTION int slots() const { return shape.size(); }
  KOKKOS_FUNCTION Value& operator()(Index cell, int slot) const {
    return data[cell * cell_stride + slot / S::parts * column_stride + slot % S::parts];
  }
};

// The values of a count.
struct Ones {
  KOKKOS_FUNCTION int operator()(Index /*item*/, int /*column*/ = 0) const { return 1; }
};

template <class T>
inline constexpr bool is_number = std::is_arithmetic_v<typename PartsOf<T>::Type> || is_half<T>;

template <class Values>
constexpr bool is_plain_source() {
  if constexpr (Kokkos::is_view<Values>::value) {
    return is_number<typename Values::non_const_value_type>;
  } else {
    return std::is_same_v<Values, Ones>;
  }
}

// Each scalar of each item, converted to the cells' type.
template <class Values, class Element, bool has_columns, class S>
struct Source {
  using Scalar = typename S::Scalar;
  static constexpr bool is_ones = std::is_same_v<Values, Ones> && !has_columns;
  static constexpr int fixed_size = S::fixed_size;
  static constexpr bool calls_user_code = !is_plain_source<Values>() || !is_number<Element>;

  Values values;
  S shape;

  KOKKOS_FORCEINLINE_FUNCTION Element element(Index item, [[maybe_unused]] int column) const {
    if constexpr (has_columns) {
      return static_cast<Element>(values(item, column));
    } else {
      return static_cast<Element>(values(item));
    }
  }

  KOKKOS_FORCEINLINE_FUNCTION Scalar operator()(Index item, int component) const {
    const Element whole = element(item, component / S::parts);
    if constexpr (S::parts == 1) {
      return whole;
    } else {
      return component % 2 == 0 ? whole.real() : whole.imag();
    }
  }
};

template <class T>
struct Deposit {
  int slot;
  T value;
};

// Keys are counted from `first_cell`, so those of earlier cells wrap round to large numbers.
template <class Keys, class From, bool ChecksKeys>
struct ItemsBase {
  using Key =
      std::conditional_t<sizeof(typename Keys::value_type) <= 4, std::uint32_t, std::uint64_t>;
  using Loaded = typename From::Scalar;
  static constexpr int fixed_components = From::fixed_size;
  static constexpr bool checks_keys = ChecksKeys;
  static constexpr bool is_ones = From::is_ones;
  static constexpr bool calls_user_code = From::calls_user_code;

  Keys keys;
  From source;
  Index count;
  Index cell_count;
  std::atomic<bool>* skipped_a_key;  // on a host
  Key last_key;
  Key first_cell = 0;

  KOKKOS_FUNCTION int components() const { return source.shape.size(); }
  // A negative key becomes one that is larger than any of its type.
  KOKKOS_FORCEINLINE_FUNCTION Key key(Index item) const {
    const typename Keys::non_const_value_type whole = keys(item);
    if constexpr (sizeof(whole) > sizeof(Key)) {
      if (whole != Key(whole)) return ~Key{0};
    }
    return Key(whole);
  }
  KOKKOS_FORCEINLINE_FUNCTION bool is_in_range(Key key) const {
    return !checks_keys || key <= last_key;
  }
  KOKKOS_FORCEINLINE_FUNCTION Loaded load(Index item, int component) const {
    return source(item, component);
  }
};

template <class Base, class Total>
struct PlainItems : Base {
  using Value = Total;
  static constexpr int pieces = 1;
  static constexpr bool is_count = Base::is_ones && std::is_integral_v<Total>;

  KOKKOS_FORCEINLINE_FUNCTION Deposit<Value> deposit(const typename Base::Loaded& loaded,
                                                     int component, int /*piece*/) const {
    return {component, static_cast<Value>(loaded)};
  }
};

}  // namespace atomicheck::detail::keyed
