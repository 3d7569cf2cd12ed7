// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <optional>
#include <string>

#include "atomicheck/bench/device_peers.hpp"
#include "atomicheck/bench/host_peers.hpp"
#include "atomicheck/bench/row.hpp"
#include "atomicheck/bench/strategies.hpp"
#include "atomicheck/support/input_error.hpp"

namespace atomicheck::detail::bench {

// What the keys, the values and the cells take, where each thread may want a copy of the cells.
template <class Execution>
void require_memory(const ReduceShape& shape, std::uint64_t items, std::uint64_t scalar_bytes) {
  const std::uint64_t copies = 1 + (runs_on_host<Execution> ? Execution().concurrency() : 1);
  const std::uint64_t bytes =
      items * sizeof(int) + (items + copies * shape.cells) * shape.components * scalar_bytes;
  const std::uint64_t free = free_bytes<typename Execution::memory_space>();
  if (bytes > free) {
    throw InputError("this problem needs " + std::to_string(bytes / mebibyte) + " MiB on " +
                     space_name<Execution>() + ", and " + std::to_string(free / mebibyte) +
                     " MiB are free: give fewer --items, --cells or --components");
  }
}

template <class P, class S>
void add_strategy(Rows& rows, const std::vector<ReduceCase>& cases) {
  if constexpr (S::template applies<P>) {
    using Execution = typename P::Execution;
    using T = typename P::T;
    for (const ReduceCase& one : cases) {
      if (!S::template fits<P>(one.shape.cells)) continue;
      Row row{one.name.with("strategy", S::name), {}, one.by_default, P::most_items(one.shape)};
      row.peer =
          S::is_atomic
              ? one.name.with("strategy", runs_on_host<Execution> ? "atomic_ref" : "native").text()
              : bandwidth_row(space_name<Execution>());
      // Those that privatise have a fixed cost, which only the full size shows in proportion.
      // A host's min and max soon only read, so their rate would follow the size.
      const std::string_view op = P::Op::name;
      row.scales = S::is_atomic && !(runs_on_host<Execution> && (op == "min" || op == "max"));
      // The first items of ordered keys are not the problem that was posed: they reach few cells.
      if (one.shape.items != 0) row.least_budget = Seconds(0.25);
      row.require =
          std::bind_front(require_memory<Execution>, one.shape, row.most_items, sizeof(T));
      row.prepare = [shape = one.shape](std::int64_t items) {
        const auto cells = allocate<T, Execution>(std::size_t(shape.cells) * shape.components);
        const P problem = P::make(shape, cells, items);
        return Work{[cells] { Kokkos::deep_copy(cells, P::Op::template identity<T>()); },
                    [launch = S::prepare(problem)] {
                      launch();
                      Kokkos::fence();
                    },
                    [problem] { return is_solved(problem); }};
      };
      rows.push_back(std::move(row));
    }
  }
}

template <class P>
void add_reductions(Rows& rows, const char* type, const std::optional<UserProblem>& problem) {
  using Execution = typename P::Execution;
  const std::vector<ReduceCase> cases = reduce_cases(
      {space_name<Execution>(), runs_on_cpu<Execution>(), P::Op::name, type, P::has_components},
      problem);
  add_strategy<P, Direct>(rows, cases);
  if constexpr (!P::has_components) add_strategy<P, ThroughView>(rows, cases);
  add_strategy<P, Scatter<false>>(rows, cases);
  add_strategy<P, Scatter<true>>(rows, cases);
  add_strategy<P, ReduceByKey<false>>(rows, cases);
  add_strategy<P, ReduceByKey<true>>(rows, cases);
  if constexpr (!P::has_components) {
    add_strategy<P, ParallelReduce>(rows, cases);
    add_strategy<P, AtomicRef>(rows, cases);
#ifdef KOKKOS_ENABLE_OPENMP
    add_strategy<P, OmpAtomic>(rows, cases);
    add_strategy<P, OmpReduction>(rows, cases);
#endif
    add_strategy<P, HandWritten>(rows, cases);
    add_strategy<P, Cub>(rows, cases);
  }
}

}  // namespace atomicheck::detail::bench
