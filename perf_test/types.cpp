// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Instantiates the reductions and the costs of one share of the types, in every execution space.

#include "atomicheck/bench/cost_rows.hpp"
#include "atomicheck/bench/reduce_rows.hpp"
#include "atomicheck/model/type_list.hpp"

namespace atomicheck::detail::bench {
namespace {

template <class Execution, class T, bool has_components>
void add_operations(Rows& rows, const char* name, const std::optional<UserProblem>& problem) {
  add_reductions<Problem<Execution, Sum, T, has_components>>(rows, name, problem);
  if constexpr (has_op<Op::min, T>) {
    add_reductions<Problem<Execution, Min, T, has_components>>(rows, name, problem);
    add_reductions<Problem<Execution, Max, T, has_components>>(rows, name, problem);
  }
}

template <class Execution, class T>
void add_in_space(Rows& rows, const char* name, const std::optional<UserProblem>& problem) {
  if constexpr (std::is_same_v<T, int>)
    add_reductions<Problem<Execution, Count, T>>(rows, name, problem);
  add_operations<Execution, T, false>(rows, name, problem);
  // Each further type and space would cost seconds of compile time.
  if constexpr (std::is_same_v<Execution, DefaultExecution> &&
                (std::is_same_v<T, int> || std::is_floating_point_v<T>)) {
    add_operations<Execution, T, true>(rows, name, problem);
  }
  if (problem) return;
  if constexpr (std::is_same_v<T, int>) {
    add_cost<Execution, NativeAdd, T>(rows, "native", name,
                                      std::integer_sequence<int, fetch_add_call.number()>());
  }
  add_cost<Execution, KokkosFunctions, T>(rows, "kokkos", name, calls_where<KokkosCalls<T>>());
  using OnlyInDesul = decltype(calls_where<DesulCalls<T>>());
  if constexpr (OnlyInDesul::size() > 0)
    add_cost<Execution, DesulExtras, T>(rows, "desul", name, OnlyInDesul());
  if constexpr (std::is_same_v<T, int> || std::is_same_v<T, double>) {
    add_ordered_costs<Execution, T, Order::acquire, Order::release, Order::acq_rel, Order::seq_cst>(
        rows, name);
  }
}

}  // namespace

template <int Share>
void add_share_of_types([[maybe_unused]] std::map<int, Rows>& rows_by_type,
                        [[maybe_unused]] const std::optional<UserProblem>& problem) {
  for_each_type<use::ATOMICHECK_TIMED, Share, ATOMICHECK_SHARES>([&]<class Listed>(Listed listed) {
    if constexpr (!Listed().is_only_float()) {
      for_each_space([&]<class Execution>(std::type_identity<Execution>) {
        add_in_space<Execution, typename Listed::Type>(rows_by_type[Listed::place], listed.name,
                                                       problem);
      });
    }
  });
}

template void add_share_of_types<ATOMICHECK_SHARE>(std::map<int, Rows>&,
                                                   const std::optional<UserProblem>&);

}  // namespace atomicheck::detail::bench
