// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <vector>

#include "atomicheck/backend/execution_spaces.hpp"
#include "atomicheck/reduce_by_key.hpp"

namespace atomicheck::testing {

using Execution = detail::DefaultExecution;
using Doubles = std::vector<double>;
using Ints = std::vector<int>;

inline constexpr bool on_host = detail::runs_on_host<Execution>;

template <class Space = Execution, class T>
Kokkos::View<T*, Space> to_view(const std::vector<T>& items) {
  Kokkos::View<T*, Space> view("items", items.size());
  Kokkos::deep_copy(view, Kokkos::View<const T*, Kokkos::HostSpace>(items.data(), items.size()));
  return view;
}

template <class T, class Space>
std::vector<T> to_vector(const Kokkos::View<T*, Space>& view) {
  std::vector<T> items(view.size());
  Kokkos::deep_copy(Kokkos::View<T*, Kokkos::HostSpace>(items.data(), items.size()), view);
  return items;
}

// The cells after one call.
template <class Space, class Key, class T, class... Options>
std::vector<T> reduced(const Space& exec, const std::vector<Key>& keys,
                       const std::vector<T>& values, const std::vector<T>& cells,
                       Options&&... options) {
  const auto view = to_view<Space>(cells);
  reduce_by_key(exec, to_view<Space>(keys), to_view<Space>(values), view, options...);
  return to_vector(view);
}

}  // namespace atomicheck::testing
