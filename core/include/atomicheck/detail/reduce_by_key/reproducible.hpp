// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The exact sum of each cell, rounded once: a pass that finds the span of the exponents, a
// reduction of integer digits, and the rounding.

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <stdexcept>

#include "atomicheck/detail/reduce_by_key/fixed_point.hpp"
#include "atomicheck/detail/reduce_by_key/reduce.hpp"

namespace atomicheck::detail::keyed {

// Cells whose digits need more are taken a part at a time.
inline constexpr Index most_digit_bytes = 256 << 20;

template <class Base>
struct ExactItems : Base {
  using Format = FixedPoint<typename Base::Loaded>;
  using Value = typename Format::Digit;
  static constexpr int pieces = Format::pieces;
  static constexpr bool is_count = false;

  Format format;

  KOKKOS_FORCEINLINE_FUNCTION Deposit<Value> deposit(const typename Base::Loaded& loaded,
                                                     int component, int piece) const {
    const Deposit<Value> own = format.piece_of(loaded, piece);
    return {component * format.slots() + own.slot, own.value};
  }
};

// Over the items and the cells. A device's threads take items in turn, and a host's in stretches.
template <class Items, class Target, bool on_host>
struct FindSpan {
  using value_type = Span;

  Items items;
  Target cells;
  Index iterations;

  KOKKOS_FUNCTION void init(Span& span) const { span = Span(); }
  KOKKOS_FUNCTION void join(Span& span, const Span& other) const { span.include(other); }

  template <class Read>
  KOKKOS_FUNCTION Span span_of(const Read& read, Index count, Index iteration) const {
    Span span;
    const Index begin = on_host ? count * iteration / iterations : iteration;
    const Index end = on_host ? count * (iteration + 1) / iterations : count;
    for (Index i = begin; i < end; i += on_host ? 1 : iterations) {
      for (int component = 0; component < items.components(); ++component)
        span.include(read(i, component));
    }
    return span;
  }

  KOKKOS_FUNCTION void operator()(Index iteration, Span& span) const {
    join(span, span_of(items.source, items.count, iteration));
    join(span, span_of(cells, cells.count, iteration));
  }
};

template <class Target, class Digits>
struct RoundDigits {
  Target cells;
  Digits digits;
  FixedPoint<typename Target::Value> format;

  KOKKOS_FUNCTION void operator()(Index cell) const {
    const auto own = format;  // which no store to a digit can change
    for (int component = 0; component < cells.slots(); ++component)
      own.round_into(cells(cell, component), &digits(cell, component * own.slots()));
  }
};

template <class Execution, class Items, class Target, class MemorySpace>
void sum_reproducibly(const Execution& exec, const Items& items, const Target& cells,
                      Buffers<MemorySpace>& buffers) {
  using Exact = ExactItems<Items>;
  using Digit = typename Exact::Value;
  using Digits = Cells<Shape<Digit, 0, false>>;
  if (items.count >= Exact::Format::most_terms)
    throw std::length_error(
        "atomicheck::reduce_by_key: a reproducible sum takes fewer than 2^36 items");

  Span span;
  const Index iterations = std::min<Index>(
      divide_up(std::max(items.count, cells.count), runs_on_host<Execution> ? 1024 : 1),
      exec.concurrency());
  Kokkos::parallel_reduce(
      "atomicheck::reduce_by_key::span", Range<Execution>(exec, 0, iterations),
      FindSpan<Items, Target, runs_on_host<Execution>>{items, cells, iterations}, span);

  Exact exact{items, {span, items.count + 1}};
  const int slots = items.components() * exact.format.slots();
  const Index most_cells = std::max<Index>(1, most_digit_bytes / (slots * Index{sizeof(Digit)}));
  for (Index first = 0; first < cells.count; first += most_cells) {
    const Target part = cells.from(first, most_cells);
    const auto digits = Digits::contiguous(
        {slots}, filled(exec, buffers.totals, part.count * slots, Digit{0}), part.count);
    exact.first_cell = static_cast<typename Exact::Key>(first);
    reduce(exec, Sum(), exact, digits, buffers.method);
    Kokkos::parallel_for("atomicheck::reduce_by_key::round", Range<Execution>(exec, 0, part.count),
                         RoundDigits<Target, Digits>{part, digits, exact.format});
  }
}

}  // namespace atomicheck::detail::keyed
