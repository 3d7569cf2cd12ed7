// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// A test is a struct with its `Arguments` and a static `run(arguments, index, tally)`.

#include <Kokkos_Core.hpp>

#include "atomicheck/backend/backend.hpp"
#include "atomicheck/backend/execution_spaces.hpp"
#include "atomicheck/engine/launch_arguments.hpp"

namespace atomicheck::detail {

template <class Arguments>
struct TestByPointer {
  void (*function)(const Arguments&, int, Tally&);

  KOKKOS_FUNCTION void run([[maybe_unused]] const Arguments& arguments, [[maybe_unused]] int index,
                           [[maybe_unused]] Tally& tally) const {
    KOKKOS_IF_ON_HOST((function(arguments, index, tally);))
  }
};

// On a host one kernel serves all tests, through a pointer. A device compiles one for each.
template <class Execution, class Test>
auto test_for() {
  if constexpr (runs_on_host<Execution>) {
    return TestByPointer<typename Test::Arguments>{Test::run};
  } else {
    return Test{};
  }
}

template <class Test, class Arguments>
struct RunAtEachIndex {
  Test test;
  Arguments arguments;

  KOKKOS_FUNCTION void operator()(int index, Tally& tally) const {
    test.run(arguments, index, tally);
  }
};

// For launches that cannot reduce. Indices past the script's threads do nothing.
template <class Test>
struct KeepEachTally {
  Test test;
  LaunchArguments arguments;

  KOKKOS_FUNCTION void operator()(int thread) const {
    if (thread >= arguments.threads) return;
    Tally tally;
    test.run(arguments, thread, tally);
    arguments.tallies[thread] = tally;
  }
};

// SYCL takes a range's chunk for its work-group. Elsewhere, chunks of one keep the threads apart.
template <class Execution>
inline constexpr int chunk_size =
    runs_on_host<Execution> || DeviceBackend::work_group_size == 0 ? 1
                                                                   : DeviceBackend::work_group_size;

template <class Backend, class Functor>
struct AddToTotal {
  Functor functor;
  Tally* total;

  KOKKOS_FUNCTION void operator()(int index) const {
    Tally own;
    functor(index, own);
    if (own.digests != 0) Backend::fetch_add(&total->digests, own.digests);
    if (own.count != 0) Backend::fetch_add(&total->count, own.count);
    // Only one thread of a launch meets another work-group.
    if (own.multiprocessors != 0) total->multiprocessors = own.multiprocessors;
  }
};

// Kept between launches, since allocating on a device is slow.
template <class Execution>
const Kokkos::View<Tally, Execution>& total_of_a_launch() {
  static Kokkos::View<Tally, Execution> total;
  if (!total.is_allocated()) {
    total = decltype(total)(Kokkos::view_alloc("atomicheck::total", Kokkos::WithoutInitializing));
    Kokkos::push_finalize_hook([] { total = {}; });
  }
  return total;
}

// Every index gets a thread of its own, as far as the space has them.
template <class Execution, class Functor>
Tally launch(const char* label, int threads, const Functor& functor) {
  using Policy = Kokkos::RangePolicy<Execution, Kokkos::IndexType<int>>;
  const Policy policy(0, threads, Kokkos::ChunkSize(chunk_size<Execution>));
  Tally tally;
  if constexpr (chunk_size<Execution> == 1) {
    Kokkos::parallel_reduce(label, policy, functor, tally);
  } else {
    // Kokkos's reductions choose their own work-groups, of up to 8,192 items.
    const auto& total = total_of_a_launch<Execution>();
    const Kokkos::View<Tally, Kokkos::HostSpace, Kokkos::MemoryTraits<Kokkos::Unmanaged>> own(
        &tally);
    Kokkos::deep_copy(total, own);
    Kokkos::parallel_for(label, policy, AddToTotal<DeviceBackend, Functor>{functor, total.data()});
    Kokkos::deep_copy(own, total);
  }
  return tally;
}

template <class Execution, class Test>
Tally launch_test(const char* label, int threads, const typename Test::Arguments& arguments) {
  const auto test = test_for<Execution, Test>();
  return launch<Execution>(
      label, threads,
      RunAtEachIndex<std::remove_const_t<decltype(test)>, typename Test::Arguments>{test,
                                                                                    arguments});
}

}  // namespace atomicheck::detail
