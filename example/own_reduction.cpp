// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Adds the charges of particles to their cells, once in each order, and gets the same bits.

#include <Kokkos_Core.hpp>
#include <atomicheck/reduce_by_key.hpp>
#include <iostream>

namespace {

constexpr int particles = 1'000'000;
constexpr int cells = 1000;

Kokkos::View<double*> deposit(bool backwards) {
  const Kokkos::View<int*> cell_of("cell_of", particles);
  const Kokkos::View<double*> charge("charge", particles);
  Kokkos::parallel_for(
      particles, KOKKOS_LAMBDA(int i) {
        const int particle = backwards ? particles - 1 - i : i;
        cell_of(i) = particle % cells;
        charge(i) = 1.0 / (1 + particle);
      });
  Kokkos::View<double*> rho("rho", cells);
  atomicheck::reduce_by_key(Kokkos::DefaultExecutionSpace(), cell_of, charge, rho,
                            atomicheck::reproducible);
  return rho;
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const auto forwards = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), deposit(false));
  const auto backwards = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), deposit(true));
  int differing = 0;
  for (int cell = 0; cell < cells; ++cell) differing += forwards(cell) == backwards(cell) ? 0 : 1;
  std::cout << "rho(0) is " << forwards(0) << ", and " << differing
            << " cells depend on the order\n";
  return differing == 0 && forwards(0) > 1 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
