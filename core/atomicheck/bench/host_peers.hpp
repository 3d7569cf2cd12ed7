// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The same reductions in standard C++ and in OpenMP.

#include <atomic>

#include "atomicheck/bench/strategies.hpp"

namespace atomicheck::detail::bench {

template <class P>
inline constexpr bool is_plain_host_problem =
    runs_on_host<typename P::Execution>&& std::is_arithmetic_v<typename P::T>;

struct AtomicRef : Strategy {
  static constexpr const char* name = "atomic_ref";
  template <class P>
  static constexpr bool applies = is_plain_host_problem<P>;

  template <class P>
  static Launch prepare(const P& p) {
    using T = typename P::T;
    return [p] {
      Kokkos::parallel_for("reduce", Range<typename P::Execution>(0, p.count), [p](std::int64_t i) {
        const std::atomic_ref<T> cell(p.cells[p.keys[i]]);
        const T value = p.values[i];
        if constexpr (is_sum<typename P::Op>) {
          cell.fetch_add(value, std::memory_order_relaxed);
        } else {
          T old = cell.load(std::memory_order_relaxed);
          while (P::Op::combine(old, value) != old &&
                 !cell.compare_exchange_weak(old, value, std::memory_order_relaxed)) {
          }
        }
      });
    };
  }
};

#ifdef KOKKOS_ENABLE_OPENMP
template <class P>
inline constexpr bool is_openmp_problem =
    is_plain_host_problem<P>&& std::is_same_v<typename P::Execution, Kokkos::OpenMP>;

// OpenMP has no atomic min or max before 5.1.
struct OmpAtomic : Strategy {
  static constexpr const char* name = "omp_atomic";
  template <class P>
  static constexpr bool applies = is_openmp_problem<P>&& is_sum<typename P::Op>;

  template <class P>
  static void run(const P p) {
#pragma omp parallel for firstprivate(p)
    for (std::int64_t i = 0; i < p.count; ++i) {
#pragma omp atomic
      p.cells[p.keys[i]] += p.values[i];
    }
  }
  template <class P>
  static Launch prepare(const P& p) {
    return [p] { run(p); };
  }
};

struct OmpReduction : Strategy {
  static constexpr const char* name = "omp_reduction";
  static constexpr bool is_atomic = false;
  template <class P>
  static constexpr bool applies = is_openmp_problem<P>;
  // The private copies are on the threads' stacks.
  template <class P>
  static bool fits(int cells) {
    return cells * sizeof(typename P::T) <= 4 << 20;
  }

  template <class Op, class T, class Values>
  static void run(const int* keys, Values values, std::int64_t count, T* cells, int size) {
    if constexpr (is_sum<Op>) {
#pragma omp parallel for reduction(+ : cells[:size])
      for (std::int64_t i = 0; i < count; ++i) cells[keys[i]] += values[i];
    } else if constexpr (std::is_same_v<Op, Min>) {
#pragma omp parallel for reduction(min : cells[:size])
      for (std::int64_t i = 0; i < count; ++i) cells[keys[i]] = std::min(cells[keys[i]], values[i]);
    } else {
#pragma omp parallel for reduction(max : cells[:size])
      for (std::int64_t i = 0; i < count; ++i) cells[keys[i]] = std::max(cells[keys[i]], values[i]);
    }
  }
  template <class P>
  static Launch prepare(const P& p) {
    return [p] { run<typename P::Op>(p.keys, p.values, p.count, p.cells, p.cell_count); };
  }
};
#endif

}  // namespace atomicheck::detail::bench
