// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>

#include <cstring>

#include "atomicheck/checks/containers/site.hpp"
#include "atomicheck/engine/evidence.hpp"
#include "atomicheck/engine/kernel/launch.hpp"
#include "atomicheck/engine/space/spaces.hpp"

namespace atomicheck::detail::containers {

// Whether a space gets every instantiation, or only a sample that shows the known defects.
template <class Execution>
inline constexpr bool in_full =
#ifdef ATOMICHECK_SHORT_LIST
    false;
#else
    !is_serial<Execution> || std::is_same_v<Execution, DefaultExecution>;
#endif

template <class To, class From>
void copy_bytes(void* to, const void* from, std::size_t bytes) {
  if constexpr (std::is_same_v<To, Kokkos::HostSpace> && std::is_same_v<From, Kokkos::HostSpace>) {
    Kokkos::fence();
    std::memcpy(to, from, bytes);
  } else {
    Kokkos::deep_copy(Kokkos::View<char*, To>(static_cast<char*>(to), bytes),
                      Kokkos::View<const char*, From>(static_cast<const char*>(from), bytes));
  }
}

template <class Execution>
Site site_of(const char* subject = "kokkos") {
  using Memory = typename Execution::memory_space;
  return {&space_of<Execution>(),
          subject,
          runs_on_host<Execution>,
          runs_on_host<Execution> || DeviceBackend::has_locks,
          !runs_on_host<Execution> && DeviceBackend::token_search_may_hang,
          [](std::size_t bytes) {
            return std::shared_ptr<void>(Kokkos::kokkos_malloc<Memory>("atomicheck", bytes),
                                         [](void* start) { Kokkos::kokkos_free<Memory>(start); });
          },
          copy_bytes<Memory, Kokkos::HostSpace>,
          copy_bytes<Kokkos::HostSpace, Memory>};
}

template <class Body>
struct CallsPerIteration {
  Body body;
  int calls;

  KOKKOS_FUNCTION void operator()(int iteration) const {
    for (int call = 0; call < calls; ++call) body(iteration * calls + call);
  }
};

// Each iteration of a kernel calls `body` with `calls` numbers of its own. Waits for the kernel.
template <class Execution, class Body>
void launch_iterations(int iterations, int calls, const Body& body) {
  Kokkos::RangePolicy<Execution> policy(0, iterations);
  // SYCL's own work-groups may be larger than a random pool (docs/findings.md).
  constexpr int chunk = chunk_size<Execution>;
  if (chunk > 1 && iterations > chunk) policy.set_chunk_size(chunk);
  if (iterations > 1) wake_threads(space_of<Execution>());
  Kokkos::parallel_for("atomicheck", policy, CallsPerIteration<Body>{body, calls});
  Kokkos::fence();
}

// Calls body(0) to body(count - 1).
template <class Execution, class Body>
void launch_calls(Launch launch, int count, const Body& body) {
  const bool in_order = launch == Launch::in_order;
  launch_iterations<Execution>(in_order ? 1 : count, in_order ? count : 1, body);
}

}  // namespace atomicheck::detail::containers
