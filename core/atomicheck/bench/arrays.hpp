// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// The memory of the benchmarks.

#include <Kokkos_Core.hpp>
#include <cstdint>
#include <fstream>
#include <map>
#include <utility>

#include "atomicheck/backend/backend.hpp"
#include "atomicheck/engine/space/spaces.hpp"

namespace atomicheck::detail::bench {

inline constexpr std::uint64_t mebibyte = 1 << 20;

template <class Execution>
using Range = Kokkos::RangePolicy<Execution, Kokkos::IndexType<std::int64_t>>;

template <class T, class Execution>
using Array = Kokkos::View<T*, typename Execution::memory_space>;

template <class T, class Execution>
Array<T, Execution> allocate(std::size_t count) {
  return Array<T, Execution>(Kokkos::view_alloc(Kokkos::WithoutInitializing, "bench"), count);
}

// Keeps arrays between rows, since a host is slow to fill them. A device keeps only the last.
template <class T, class Execution, class Key, class Filler>
Array<T, Execution> cached(const Key& key, std::int64_t count, const Filler& filler) {
  static std::map<Key, Array<T, Execution>> arrays;
  if (arrays.empty()) Kokkos::push_finalize_hook([] { arrays.clear(); });
  const auto found = arrays.find(key);
  if (found != arrays.end() && std::cmp_greater_equal(found->second.size(), count))
    return found->second;
  Array<T, Execution> array;
  if (!runs_on_host<Execution> && !arrays.empty()) array = arrays.extract(arrays.begin()).mapped();
  if (std::cmp_less(array.size(), count) || runs_on_host<Execution>)
    array = allocate<T, Execution>(count);
  filler.fill(Execution(), array);
  return arrays[key] = array;
}

inline std::uint64_t free_host_bytes() {
  std::ifstream meminfo("/proc/meminfo");
  std::uint64_t kibibytes = 0;
  for (std::string word; meminfo >> word && word != "MemAvailable:";) {
  }
  meminfo >> kibibytes;
  return kibibytes * 1024;
}

template <class MemorySpace>
std::uint64_t free_bytes() {
  const bool only_on_host = std::is_same_v<MemorySpace, Kokkos::HostSpace> ||
                            std::is_same_v<MemorySpace, DeviceBackend::PinnedSpace>;
  const std::size_t on_device = only_on_host ? SIZE_MAX : DeviceBackend::free_bytes();
  const bool on_host = Kokkos::SpaceAccessibility<Kokkos::HostSpace, MemorySpace>::accessible;
  return on_host ? std::min<std::uint64_t>(on_device, free_host_bytes()) : on_device;
}

}  // namespace atomicheck::detail::bench
