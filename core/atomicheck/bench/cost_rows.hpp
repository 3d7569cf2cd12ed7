// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What one call costs: every thread repeats it, on one cell for all or on a cell of its own.

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <utility>

#include "atomicheck/backend/runs_on_cpu.hpp"
#include "atomicheck/backend/trusted.hpp"
#include "atomicheck/bench/arrays.hpp"
#include "atomicheck/bench/cases.hpp"
#include "atomicheck/bench/operations.hpp"
#include "atomicheck/bench/row.hpp"
#include "atomicheck/model/arithmetic.hpp"
#include "atomicheck/subject/desul_extras.hpp"
#include "atomicheck/subject/desul_ordered.hpp"
#include "atomicheck/subject/kokkos_functions.hpp"

namespace atomicheck::detail::bench {

// The compiler's or the vendor's own add.
struct NativeAdd {
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION static T apply(Call /*call*/, T* cell, T operand, T /*expected*/) {
    return T(trusted::fetch_add(reinterpret_cast<std::uint32_t*>(cell), operand));
  }
};

template <class T>
struct Repeats {
  static constexpr int first_value = 5;

  CostShape shape;
  T* cells;
  int stride;
  int steps;

  // Chosen so that the cell keeps changing where it can, and its last value follows from the count.
  KOKKOS_FUNCTION static int operand(Op op) {
    if (op == Op::mul || op == Op::div || op == Op::nand || op == Op::max) return -1;
    return op == Op::min                ? value_bound
           : op == Op::compare_exchange ? first_value
           : op == Op::mod              ? 3
                                        : 1;
  }

  KOKKOS_FUNCTION T improving(int thread, int step) const {
    const int rank = shape.shared ? step * shape.threads + thread : step;
    return number<T>(shape.call.op == Op::min ? -rank : first_value + rank);
  }

  T last_value() const {
    const Op op = shape.call.op;
    const int calls = shape.shared ? steps * shape.threads : steps;
    if constexpr (has_op<Op::min, T>) {
      if (shape.replaces) return improving(shape.threads - 1, steps - 1);
    }
    if (is_additive(op) && !is_half<T>)
      return number<T>(first_value + (op == Op::add || op == Op::inc ? calls : -calls));
    // The others stall or alternate within this many calls.
    constexpr int enough = 4096;
    T value = number<T>(first_value);
    for (int left = std::min(calls, enough + calls % 2); left > 0; --left) {
      value = next_value(op, value, number<T>(operand(op)), number<T>(first_value));
    }
    return value;
  }
};

// The loop is compiled once per call, so that the choice of call is not what gets timed.
template <class S, class T, class Calls>
struct RepeatCall;

template <class S, class T, int... calls>
struct RepeatCall<S, T, std::integer_sequence<int, calls...>> {
  Repeats<T> repeats;
  int run_time_operand;

  KOKKOS_FUNCTION void operator()(std::int64_t thread) const {
    ((repeats.shape.call.number() == calls ? choose<calls>(static_cast<int>(thread)) : void()),
     ...);
  }

  template <int number>
  KOKKOS_FORCEINLINE_FUNCTION void choose(int thread) const {
    constexpr Call call{static_cast<Op>(number >> 8), static_cast<Form>(number & 0xff)};
    if constexpr (call.form == Form::fetch_op && is_update(call.op)) {
      if (!repeats.shape.uses_result) return repeat<call.op, call.form, false>(thread);
    }
    repeat<call.op, call.form, call.form != Form::discard>(thread);
  }

  template <Op op, Form form, bool uses_result>
  KOKKOS_FORCEINLINE_FUNCTION void repeat(int thread) const {
    T* cell = repeats.cells + (repeats.shape.shared ? 0 : std::int64_t{thread} * repeats.stride);
    const T expected = number<T>(Repeats<T>::first_value);
    T operand = number<T>(run_time_operand);
    int matches = 0;
    for (int step = 0; step < repeats.steps; ++step) {
      if constexpr (op == Op::min || op == Op::max) {
        if (repeats.shape.replaces) operand = repeats.improving(thread, step);
      }
      const T returned = S::apply(Call{op, form}, cell, operand, expected);
      if (uses_result && returned == expected) ++matches;
    }
    // Never true, which the compiler cannot know.
    if (matches == -repeats.stride) *cell = operand;
  }
};

template <class T>
struct CountOthers {
  Repeats<T> repeats;
  T wanted;
  KOKKOS_FUNCTION void operator()(std::int64_t i, int& others) const {
    if (repeats.cells[i * repeats.stride] != wanted) ++others;
  }
};

template <class Execution, class S, class T, class Calls>
Work prepare_cost(CostShape shape, std::int64_t items) {
  const int most_threads = shape.threads == 0 ? Execution().concurrency() : shape.threads;
  shape.threads = static_cast<int>(std::min<std::int64_t>(most_threads, items));
  // Equal shares of a power of two, so that the calls made are the items counted.
  shape.threads = static_cast<int>(std::bit_floor(static_cast<unsigned>(shape.threads)));
  const int stride = runs_on_host<Execution> ? cache_line / int{sizeof(T)} : 1;
  const int cell_count = shape.shared ? 1 : shape.threads;
  const auto cells = allocate<T, Execution>(std::size_t{1} * cell_count * stride);
  const Repeats<T> repeats{shape, cells.data(), stride, static_cast<int>(items / shape.threads)};
  return {[cells] { Kokkos::deep_copy(cells, number<T>(Repeats<T>::first_value)); },
          [repeats] {
            Kokkos::parallel_for(
                "cost", Range<Execution>(0, repeats.shape.threads, Kokkos::ChunkSize(1)),
                RepeatCall<S, T, Calls>{repeats, Repeats<T>::operand(repeats.shape.call.op)});
            Kokkos::fence();
          },
          [repeats, cell_count] {
            int others = 0;
            Kokkos::parallel_reduce("verify", Range<Execution>(0, cell_count),
                                    CountOthers<T>{repeats, repeats.last_value()}, others);
            return others == 0;
          }};
}

template <class Execution, class S, class T, int... calls>
void add_cost(Rows& rows, const std::string& subject, const char* type,
              std::integer_sequence<int, calls...> list) {
  add_cost_rows(rows, {space_name<Execution>(),
                       Execution().concurrency(),
                       !runs_on_cpu<Execution>() && (sizeof(T) == 4 || sizeof(T) == 8),
                       subject,
                       type,
                       {Call{static_cast<Op>(calls >> 8), static_cast<Form>(calls & 0xff)}...},
                       prepare_cost<Execution, S, T, decltype(list)>});
}

// The numbers of the calls for which Filter::has(call) is true.
template <class Filter, int index = 0, int... calls>
constexpr auto calls_where() {
  if constexpr (index == 3 * op_count) {
    return std::integer_sequence<int, calls...>();
  } else if constexpr (constexpr Call call{static_cast<Op>(index / 3),
                                           static_cast<Form>(index % 3)};
                       Filter::has(call)) {
    return calls_where<Filter, index + 1, calls..., call.number()>();
  } else {
    return calls_where<Filter, index + 1, calls...>();
  }
}

constexpr bool is_access(Call call) {
  return call == load_call || call == store_call || call == exchange_call ||
         call == compare_exchange_call;
}

template <class T>
struct KokkosCalls {
  static constexpr bool has(Call call) {
    return is_access(call) ||
           (is_kokkos_update(call.op) && applies_to(call.op, Components<T>::kind) &&
            KokkosFunctions::has(call));
  }
};

template <class T>
struct DesulCalls {
  static constexpr bool has(Call call) {
    return call.form == Form::fetch_op &&
           DesulExtras::has(call.op, Components<T>::kind, is_signed<T>);
  }
};

template <class T, Order order>
struct OrderedCalls {
  static constexpr bool has(Call call) {
    return (is_access(call) || call == Call{Op::add, Form::fetch_op}) &&
           device_has<T>(call.op, order);
  }
};

template <class Execution, class T, Order... orders>
void add_ordered_costs(Rows& rows, const char* type) {
  (add_cost<Execution, DesulAt<orders, Scope::device>, T>(rows, name_of(orders), type,
                                                          calls_where<OrderedCalls<T, orders>>()),
   ...);
}

}  // namespace atomicheck::detail::bench
