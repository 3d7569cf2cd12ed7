// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// What the types that an application wrote say about a build of it for a GPU. In a build for the
// host, the default spaces are the host's own.

#include <Kokkos_Parallel.hpp>
#include <type_traits>

#include "runtime.hpp"

namespace atomicheck::race {

template <class Space>
inline constexpr bool is_serial =
#ifdef KOKKOS_ENABLE_SERIAL
    std::is_same_v<Space, Kokkos::Serial>;
#else
    false;
#endif

// Only on OpenMP does the checker learn which instance a fence waits for. See waiting.hpp.
template <class Space>
Instance instance_of([[maybe_unused]] const Space& space) {
#ifdef KOKKOS_ENABLE_OPENMP
  if constexpr (std::is_same_v<Space, Kokkos::OpenMP>)
    return {"openmp", space.impl_internal_space_instance()};
#endif
  return {is_serial<Space> ? "serial" : "threads", nullptr};
}

template <class Policy>
inline constexpr bool names_a_space = true;
template <template <class...> class Policy, class... Traits>
inline constexpr bool names_a_space<Policy<Traits...>> =
    (Kokkos::is_execution_space<Traits>::value || ...);

// `mirror` is what create_mirror_view makes.
enum class Placement { device, mirror, host };

template <class View>
inline constexpr Placement placement_of = Placement::host;
template <class Data, class... Properties>
inline constexpr Placement placement_of<Kokkos::View<Data, Properties...>> =
    (Kokkos::is_memory_space<Properties>::value || ...) ? Placement::host
    : (Kokkos::is_space<Properties>::value || ...)      ? Placement::mirror
                                                        : Placement::device;

struct NoPolicy {};

}  // namespace atomicheck::race

// Kokkos gives a launch by a count the policy RangePolicy<execution_space>, as if the user had
// named the default space. With a trait that changes nothing in that place, the policy names none.
template <class Functor>
struct Kokkos::Impl::FunctorPolicyExecutionSpace<Functor, void> {
  using execution_space = std::conditional_t<
      is_detected<execution_space_t, Functor>::value || is_detected<device_type_t, Functor>::value,
      typename FunctorPolicyExecutionSpace<Functor, atomicheck::race::NoPolicy>::execution_space,
      Schedule<Static>>;
};
