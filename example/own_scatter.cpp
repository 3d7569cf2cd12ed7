// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Springs pull on both of their ends. The forces get the same bits in either order of the springs.

#include <Kokkos_Core.hpp>
#include <atomicheck/scatter.hpp>
#include <iostream>

namespace {

constexpr int springs = 1'000'000;
constexpr int beads = 1000;

Kokkos::View<double* [3]> pull(bool backwards) {
  Kokkos::View<double* [3]> forces("forces", beads);
  const atomicheck::ReproducibleScatter scatter(forces, 1.0);  // no value is much above 1
  Kokkos::parallel_for(
      springs, KOKKOS_LAMBDA(int i) {
        const int spring = backwards ? springs - 1 - i : i;
        const double tension = 1.0 / (1 + spring);
        const auto to = scatter.access();
        to(spring % beads) += {tension, tension / 3, tension / 7};
        to(spring / beads) -= {tension, tension / 3, tension / 7};
      });
  scatter.contribute();
  return forces;
}

}  // namespace

int main(int argc, char** argv) try {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const auto forwards = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), pull(false));
  const auto backwards = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), pull(true));
  int differing = 0;
  for (int i = 0; i < 3 * beads; ++i)
    differing += forwards(i / 3, i % 3) == backwards(i / 3, i % 3) ? 0 : 1;
  std::cout << "forces(0, 0) is " << forwards(0, 0) << ", and " << differing
            << " components depend on the order\n";
  return differing == 0 && forwards(0, 0) < -6 ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
