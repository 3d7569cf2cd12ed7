// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

#include <Kokkos_Core.hpp>
#include <atomic>

#include <unistd.h>

#include "atomicheck/backend/execution_spaces.hpp"
#include "atomicheck/engine/space/device_space.hpp"
#include "atomicheck/engine/space/host_space.hpp"

namespace atomicheck::detail {

// A bare count runs far faster than a kernel with atomics, so that one thread may be done before
// the next has started. The fence costs what one atomic call does.
struct CountAtPaceOfAtomics {
  CountWithoutAtomics count;
  void operator()(int index) const {
    count(index);
    std::atomic_thread_fence(std::memory_order_seq_cst);
  }
};

struct StoreThreadId {
  pid_t* ids;

  void operator()(int index) const { ids[index] = gettid(); }
};

template <class Execution>
Space& space_of() {
  if constexpr (runs_on_host<Execution>) {
    static HostSpace space(
        space_name<Execution>(),
        is_serial<Execution> ? Space::Agents::one_thread : Space::Agents::host_threads,
        [] { return Execution().concurrency(); },
        [](int count, pid_t* ids) {
          Kokkos::parallel_for(Kokkos::RangePolicy<Execution>(0, count, Kokkos::ChunkSize(1)),
                               StoreThreadId{ids});
          Execution().fence();
        },
        [](int iterations, std::uint32_t* counter) {
          Kokkos::parallel_for(Kokkos::RangePolicy<Execution>(0, iterations),
                               CountAtPaceOfAtomics{{counter}});
          Execution().fence();
          return static_cast<int>(*counter);
        });
    return space;
  } else {
    static_assert(std::is_same_v<Execution, DefaultExecution>,
                  "atomicheck checks no other device than CUDA, HIP and SYCL: name a host space");
    static DeviceSpace<Execution> space(space_name<Execution>());
    return space;
  }
}

}  // namespace atomicheck::detail
