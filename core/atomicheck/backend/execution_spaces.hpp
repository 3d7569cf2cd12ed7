// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Kokkos's execution spaces in this build.

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <cctype>
#include <string>
#include <type_traits>
#include <vector>

namespace atomicheck::detail {

// Kokkos's two default spaces, unless the suite leaves one out. cmake/Spaces.cmake says why.
#ifdef KOKKOS_ENABLE_HPX
using HostExecution = Kokkos::Serial;
#else
using HostExecution = Kokkos::DefaultHostExecutionSpace;
#endif
#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP) || defined(KOKKOS_ENABLE_SYCL)
using DefaultExecution = Kokkos::DefaultExecutionSpace;
#else
using DefaultExecution = HostExecution;
#endif

template <class Execution>
inline constexpr bool runs_on_host =
    Kokkos::SpaceAccessibility<Execution, Kokkos::HostSpace>::accessible;

template <class Execution>
inline constexpr bool is_serial = false;

// Whether two instances of the space can each run a kernel at the same time.
template <class Execution>
inline constexpr bool has_two_instances = !runs_on_host<Execution>;

template <class Execution>
std::vector<Execution> halves_of(const Execution& whole, int /*most_threads*/) {
  const auto parts = Kokkos::Experimental::partition_space(whole, 1, 1);
  return {parts.begin(), parts.end()};
}

#ifdef KOKKOS_ENABLE_SERIAL
template <>
inline constexpr bool is_serial<Kokkos::Serial> = true;
#endif

#ifdef KOKKOS_ENABLE_OPENMP
template <>
inline constexpr bool has_two_instances<Kokkos::OpenMP> = true;

// Without nested parallelism, partition_space gives the default instance twice.
inline std::vector<Kokkos::OpenMP> halves_of(const Kokkos::OpenMP& whole, int most_threads) {
  const int half = std::clamp(whole.concurrency() / 2, 1, most_threads / 2);
  return {Kokkos::OpenMP(half), Kokkos::OpenMP(half)};
}
#endif

#ifdef KOKKOS_ENABLE_THREADS
inline constexpr bool idle_workers_hold_the_cores = true;
#else
inline constexpr bool idle_workers_hold_the_cores = false;
#endif

template <class Execution>
std::string space_name() {
  std::string name = Execution::name();
  std::transform(name.begin(), name.end(), name.begin(),
                 [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
  return name;
}

// Calls `visit` with a std::type_identity of each space that is checked. Kokkos allows one device
// backend, one parallel host backend and Serial, so these three are all there can be.
template <class Visitor>
void for_each_space(const Visitor& visit) {
  visit(std::type_identity<DefaultExecution>{});
  if constexpr (!std::is_same_v<DefaultExecution, HostExecution>)
    visit(std::type_identity<HostExecution>{});
#ifdef KOKKOS_ENABLE_SERIAL
  if constexpr (!is_serial<HostExecution>) visit(std::type_identity<Kokkos::Serial>{});
#endif
}

}  // namespace atomicheck::detail
