// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The functors of parallel_reduce and parallel_scan, with their results.

#include <Kokkos_Core.hpp>
#include <string>
#include <tuple>

#include "atomicheck/user/kernel/prepared_kernel.hpp"

namespace atomicheck::detail {

template <LaunchPattern own_pattern, class Functor, class... Results>
struct WithResults {
  static constexpr LaunchPattern pattern = own_pattern;

  Functor functor;
  std::tuple<Results...> results;

  template <class Policy>
  void launch(const std::string& name, const Policy& policy) const {
    const auto with = [&](auto&... all) {
      if constexpr (pattern == LaunchPattern::loop) {
        Kokkos::parallel_for(name, policy, functor);
      } else if constexpr (pattern == LaunchPattern::reduce) {
        Kokkos::parallel_reduce(name, policy, functor, all...);
      } else {
        Kokkos::parallel_scan(name, policy, functor, all...);
      }
    };
    std::apply(with, results);
  }
};

// A functor alone is that of a parallel_for.
template <class Functor>
WithResults<LaunchPattern::loop, const Functor&> with_results(const Functor& functor) {
  return {functor, {}};
}

template <LaunchPattern pattern, class... Parts>
const WithResults<pattern, Parts...>& with_results(const WithResults<pattern, Parts...>& kernel) {
  return kernel;
}

}  // namespace atomicheck::detail
