// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <string>
#include <utility>

#include "atomicheck/kernel_report.hpp"
#include "atomicheck/user/kernel/prepare_kernel.hpp"

namespace atomicheck {

// Looks for races between the iterations of Kokkos::parallel_for(policy, functor), and for writes
// outside a View. The outputs are the Views and ScatterViews that the report and the predicate
// should know. All memory is left as it was. Kokkos must be initialised.
template <detail::CountOrPolicy Policy, class Functor, class... Outputs>
KernelReport check_kernel(const KernelOptions& options, const Policy& policy,
                          const Functor& functor, const Outputs&... outputs) {
  detail::require_running_kokkos();
  return detail::prepare_and_check(options, policy, detail::with_results(functor),
                                   {detail::describe_output(outputs)...});
}

template <detail::CountOrPolicy Policy, class Functor, class... Outputs>
KernelReport check_kernel(const std::string& name, const Policy& policy, const Functor& functor,
                          const Outputs&... outputs) {
  return check_kernel(KernelOptions{name}, policy, functor, outputs...);
}

template <detail::CountOrPolicy Policy, class Functor, class... Outputs>
KernelReport check_kernel(const Policy& policy, const Functor& functor, const Outputs&... outputs) {
  return check_kernel(KernelOptions(), policy, functor, outputs...);
}

// In place of the functor, for Kokkos::parallel_reduce(policy, functor, results...).
template <class Functor, class... Results>
auto reduction(const Functor& functor, Results&&... results) {
  return detail::WithResults<detail::LaunchPattern::reduce, Functor, Results...>{
      functor, {std::forward<Results>(results)...}};
}

// In place of the functor, for Kokkos::parallel_scan(policy, functor) with or without a total.
template <class Functor, class... Total>
auto prefix_scan(const Functor& functor, Total&&... total) {
  return detail::WithResults<detail::LaunchPattern::scan, Functor, Total...>{
      functor, {std::forward<Total>(total)...}};
}

// Marks an output of which each thread has its own part, such as one indexed by a UniqueToken.
template <class View>
detail::PerThread<View> per_thread(const View& view) {
  return {view};
}

}  // namespace atomicheck
