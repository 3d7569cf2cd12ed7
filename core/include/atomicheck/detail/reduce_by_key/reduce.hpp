// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// A reduction in any order, on a host or a device.

#include <Kokkos_Core.hpp>

#include "atomicheck/detail/reduce_by_key/device.hpp"
#include "atomicheck/detail/reduce_by_key/host.hpp"

namespace atomicheck::detail::keyed {

template <class Execution, class Op, class Items, class Target, class MemorySpace>
void reduce(const Execution& exec, const Op& op, const Items& items, const Target& cells,
            Buffer<MemorySpace>& buffer) {
  if constexpr (runs_on_host<Execution>) {
    reduce_on_host(exec, op, items, cells, buffer);
  } else {
    reduce_on_device(exec, op, items, cells, buffer);
  }
}

template <class Execution, class Op, class Items, class S, class MemorySpace>
void reduce_in_any_order(const Execution& exec, const Op& op, const Items& items,
                         const Cells<S>& cells, Buffers<MemorySpace>& buffers) {
  using T = typename S::Scalar;
  if constexpr (std::is_same_v<Wide<Op, T>, T> || !(is_sum<Op> || is_extreme<Op>)) {
    reduce(exec, op, PlainItems<Items, T>{items}, cells, buffers.method);
  } else {
    using Totals = Cells<Shape<Wide<Op, T>, S::fixed_size, false>>;
    const auto totals = Totals::contiguous(
        {cells.slots()},
        filled(exec, buffers.totals, cells.count * cells.slots(), identity_of<Wide<Op, T>>(op)),
        cells.count);
    reduce(exec, op, PlainItems<Items, Wide<Op, T>>{items}, totals, buffers.method);
    join_totals(exec, op, totals, cells);
  }
}

}  // namespace atomicheck::detail::keyed
