// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// A reduction by key that is faster than atomics, and reproducible if asked. It needs only Kokkos
// and C++17. docs/sums.md is its manual.

#include <Kokkos_Core.hpp>
#include <cstddef>
#include <mutex>
#include <type_traits>

#include "atomicheck/detail/reduce_by_key/arguments.hpp"

// Whether a key out of range is skipped and reported. With 0, its effect is undefined.
#ifndef ATOMICHECK_CHECK_KEYS
#define ATOMICHECK_CHECK_KEYS 1
#endif

namespace atomicheck {

// As the values: counts the keys.
inline constexpr detail::keyed::Ones ones;

// As options.
inline constexpr detail::keyed::Min minimum;
inline constexpr detail::keyed::Max maximum;
inline constexpr detail::keyed::Reproducible reproducible;

// Memory that is kept from one call to the next. Like a View, it must go before Kokkos::finalize.
// Calls that share one take turns. A copy starts empty.
template <class MemorySpace = Kokkos::DefaultExecutionSpace::memory_space>
class ReduceByKeyWorkspace : public detail::keyed::Buffers<typename MemorySpace::memory_space> {
 public:
  std::size_t bytes() const {
    const std::lock_guard<std::mutex> lock(this->mutex);
    return this->totals.size() + this->method.size();
  }
};

// So that the linker never gives one source file the choice of another.
#if ATOMICHECK_CHECK_KEYS
inline namespace with_checked_keys {
#else
inline namespace with_unchecked_keys {
#endif

// Combines values(i) into cells(keys(i)) for every i, or values(i, j) into cells(keys(i), j).
//
// `values` is a View, or a functor without side effects. The options come in any order:
// - `minimum`, `maximum` or a Kokkos reducer, instead of a sum;
// - `reproducible`, for the exact sum of each cell, rounded once;
// - a ReduceByKeyWorkspace.
//
// Like parallel_for, it may return before `exec` has done the work. A key out of range throws
// std::out_of_range on a host, and calls Kokkos::abort on a device.
template <class Execution, class Keys, class Values, class Cells, class... Options>
void reduce_by_key(const Execution& exec, const Keys& keys, const Values& values,
                   const Cells& cells, Options&&... options) {
  namespace keyed = detail::keyed;
  static_assert(
      Kokkos::is_execution_space<Execution>::value,
      "atomicheck::reduce_by_key: the first argument must be an execution space instance");
  static_assert(Keys::rank == 1 && std::is_integral_v<typename Keys::value_type>,
                "atomicheck::reduce_by_key: the keys must be a View of integers, of rank 1");
  static_assert(
      (Cells::rank == 1 || Cells::rank == 2) && !std::is_const_v<typename Cells::value_type>,
      "atomicheck::reduce_by_key: the cells must be a writable View of rank 1 or 2");
  static_assert(keyed::can_reach<Execution, Keys>() && keyed::can_reach<Execution, Values>() &&
                    keyed::can_reach<Execution, Cells>(),
                "atomicheck::reduce_by_key: the execution space must be able to access every View");
  using Buffers = keyed::Buffers<typename Execution::memory_space>;
  constexpr int operations = (0 + ... + int{keyed::is_operation<std::decay_t<Options>>});
  constexpr int workspaces = (0 + ... + int{std::is_convertible_v<Options, Buffers&>});
  constexpr int reproducibles =
      (0 + ... + int{std::is_same_v<std::decay_t<Options>, keyed::Reproducible>});
  static_assert(
      operations <= 1 && workspaces <= 1 &&
          operations + workspaces + reproducibles == sizeof...(Options),
      "atomicheck::reduce_by_key: the options are one of minimum, maximum and a Kokkos reducer; "
      "reproducible; and a ReduceByKeyWorkspace variable of the execution space's memory");

  keyed::require_extents(keys, values, cells);
  Buffers own;
  auto& buffers = keyed::buffers_among<Buffers>(options..., own);
  const std::lock_guard<std::mutex> lock(buffers.mutex);
  keyed::reduce_views<reproducibles != 0, ATOMICHECK_CHECK_KEYS != 0>(
      exec, keyed::operation_among(options...), keys, values, cells, buffers);
  own.totals.release(exec);
  own.method.release(exec);
}

}  // inline namespace
}  // namespace atomicheck
