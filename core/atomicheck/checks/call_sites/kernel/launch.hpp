// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// A site is a struct with `run(arguments, thread)` and `add(registration)`. A launch costs far more
// to compile than a site does, so a host has one launch for all of them, and a device one for each
// list.

#include <Kokkos_Core.hpp>

#include <type_traits>

#include "atomicheck/checks/call_sites/judges.hpp"
#include "atomicheck/engine/space/spaces.hpp"
#include "atomicheck/model/describe_type.hpp"
#include "atomicheck/model/type_list.hpp"

namespace atomicheck::detail::call_sites {

using Complex = Kokkos::complex<double>;

template <class T, int index = 0>
constexpr const char* listed_name() {
  if constexpr (std::is_same_v<T, typename TypeRowAt<index>::Type> &&
                !ListedType<index>().is_only_float()) {
    return ListedType<index>().name;
  } else {
    return listed_name<T, index + 1>();
  }
}

template <class T>
__attribute__((noinline)) const TypeModel& model_of() {
  static const TypeModel model = describe_type<T>(listed_name<T>());
  return model;
}

template <class... Sites>
struct List {};

// Only for its type: List<A, B> + List<C> is List<A, B, C>.
template <class... First, class... Second>
List<First..., Second...> operator+(List<First...>, List<Second...>);

template <class... Lists>
using Join = decltype((Lists() + ...));

// Left to itself, a compiler stops inlining a function that a file calls from so many places.
template <class OneSite>
__attribute__((flatten)) void run_on_host(const Arguments& arguments, int thread) {
  OneSite::run(arguments, thread);
}

struct HostKernel {
  SiteFunction function;
  Arguments arguments;

  void operator()(int thread) const { function(arguments, thread); }
};

template <class... Sites>
struct DeviceKernel {
  int site;
  Arguments arguments;

  KOKKOS_FUNCTION void operator()(int thread) const {
    int index = 0;
    ((index++ == site ? Sites::run(arguments, thread) : void()), ...);
  }
};

template <class Execution, class Kernel>
void launch_site(const Site& site, const Arguments& arguments, int threads) {
  const Kokkos::RangePolicy<Execution> policy(0, threads);
  if constexpr (runs_on_host<Execution>) {
    Kokkos::parallel_for("atomicheck::call_site", policy, Kernel{site.on_host, arguments});
  } else {
    Kokkos::parallel_for("atomicheck::call_site", policy, Kernel{site.index, arguments});
  }
  Execution().fence();
}

template <class Execution, class... Sites>
void add_sites(Catalog& catalog, List<Sites...> /*sites*/, const char* planted_subject = nullptr) {
  Registration to{&catalog, {&space_of<Execution>()}, planted_subject};
  if constexpr (runs_on_host<Execution>) {
    to.site.launch = launch_site<Execution, HostKernel>;
    ((to.site.on_host = run_on_host<Sites>, Sites::add(to)), ...);
  } else {
    to.site.launch = launch_site<Execution, DeviceKernel<Sites...>>;
    ((Sites::add(to), ++to.site.index), ...);
  }
}

}  // namespace atomicheck::detail::call_sites
