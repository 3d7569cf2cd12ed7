// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The host touches memory of work that may not have ended.

#include "case.hpp"

namespace race_cases {

// Memory that both the host and a device reach.
using Pinned = View<int*, SharedHostPinnedSpace>;

// A functor, so that all cases share its kernel.
struct Fill {
  int* data;
  int value;

  KOKKOS_FUNCTION void operator()(int i) const {
    data[i] = value;  // @k
  }
};

// After Trilinos#13373.
RACE_CASE(mirror_read_after_a_copy) {
  const DefaultExecutionSpace space;
  const Ints device = counting("device", n);
  const auto host = create_mirror_view(device);
  deep_copy(space, host, device);  // @a
  if (!broken) space.fence();
  int sum = 0;
  for (int i = 0; i < n; ++i) sum += host(i);  // @b
  return sum == n * (n - 1) / 2;
}

// After Trilinos#15649: a function returns while its copy is under way.
RACE_CASE(vector_returned_during_a_copy) {
  const DefaultExecutionSpace space;
  const Ints offsets = counting("offsets", n);
  std::vector<int> host(n);
  deep_copy(space, View<int*, HostSpace>(host.data(), n), offsets);  // @a
  if (!broken) fence();
  return host[n - 1] == n - 1;  // @b
}

// After parthenon#31.
RACE_CASE(source_reused_during_a_copy) {
  const DefaultExecutionSpace space;
  const Ints device("device", n);
  const Pinned buffer("buffer", n);
  parallel_for("fill", n, Fill{buffer.data(), 1});
  fence();
  deep_copy(space, device, buffer);  // @a
  if (!broken) space.fence();
  buffer(n - 1) = 2;  // @b
  return all_are(device, 1);
}

// After PEREGRINE#168: launches on one instance are in order, and a copy without one waits.
RACE_CASE(host_reads_after_a_launch) {
  const Pinned x("x", n);
  const Ints other("other", n);
  parallel_for("first", n, Fill{x.data(), 1});
  parallel_for("second", n, Fill{x.data(), 2});
  if (!broken) deep_copy(other, 0);
  return x(n - 1) == 2;  // @b
}

RACE_CASE(host_changes_an_input) {
  const Pinned step("step", 1);
  const Ints out("out", n);
  step(0) = 1;
  const auto kernel = KOKKOS_LAMBDA(int i) {
    out(i) = step(0);  // @a
  };
  parallel_for("advance", n, kernel);
  if (!broken) DefaultExecutionSpace().fence();
  step(0) = 2;  // @b
  return all_are(out, 1);
}

// After PEREGRINE#168: a reduction waits if its result is a scalar, and not if it is a View.
RACE_CASE(reduction_into_a_view) {
  const View<int, SharedHostPinnedSpace> result("result");
  const auto kernel = KOKKOS_LAMBDA(int, int& sum) { sum += 1; };
  if (broken) {
    parallel_reduce("count", n, kernel, result);  // @a
  } else {
    parallel_reduce("count", n, kernel, result());
  }
  return result() == n;  // @b
}

// A reduction into a scalar also waits for the launches before it.
RACE_CASE(launch_after_the_last_wait) {
  const Pinned x("x", n);
  const auto kernel = KOKKOS_LAMBDA(int, int& sum) { sum += 1; };
  int count = 0;
  if (!broken) parallel_for("fill", n, Fill{x.data(), 1});
  parallel_reduce("count", n, kernel, count);
  if (broken) parallel_for("fill", n, Fill{x.data(), 1});
  return count == n && x(n - 1) == 1;  // @b
}

// A launch on the host's space has ended when it returns, and its memory is the host's everywhere.
RACE_CASE(host_launch_beside_a_device_launch) {
  const View<int*, HostSpace> host("host", n);
  const Pinned shared("shared", n);
  parallel_for("on the device", n, Fill{shared.data(), 1});
  if (!broken) DefaultExecutionSpace().fence();
  const int first = shared(0);  // @b
  parallel_for("on the host", RangePolicy<DefaultHostExecutionSpace>(0, n), Fill{host.data(), 2});
  const int last = host(n - 1);
  fence();
  return first == 1 && last == 2;
}

}  // namespace race_cases
