// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Springs on a ring. Each pulls at both of its ends, and one of the two updates lacks its atomic.
// The answer is nearly always right on a host, and often wrong on a GPU.

#include <Kokkos_Core.hpp>
#include <cstdio>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const int count = 1000;
  const Kokkos::View<double* [3]> position("position", count);
  const Kokkos::View<double* [3]> force("force", count);

  Kokkos::parallel_for(
      "place", count, KOKKOS_LAMBDA(int i) { position(i, 1) = i % 2; });

  Kokkos::parallel_for(
      "pull", count, KOKKOS_LAMBDA(int i) {
        const int next = (i + 1) % count;
        const double stretch = position(next, 1) - position(i, 1);
        force(i, 1) += stretch;
        Kokkos::atomic_sub(&force(next, 1), stretch);
      });

  double squares = 0;
  Kokkos::parallel_reduce(
      "measure", count, KOKKOS_LAMBDA(int i, double& sum) { sum += force(i, 1) * force(i, 1); },
      squares);
  std::printf("the squares of the forces add up to %g\n", squares);
}
