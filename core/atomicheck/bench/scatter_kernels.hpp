// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Three kernels that compute as real ones do, and add their results to shared cells. Each is made
// on the host, copied with `in`, and called with `to`, the strategy that takes its adds.

#include <Kokkos_Core.hpp>
#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "atomicheck/model/random.hpp"

namespace atomicheck::detail::bench {

// From -1 to 1.
inline double jitter(std::uint64_t seed) {
  return static_cast<double>(scramble(seed) >> 11) * 0x1p-52 - 1;
}

inline int side_of_cube(double volume) {
  return std::max(1, static_cast<int>(std::ceil(std::cbrt(volume) - 1e-9)));
}

template <class Memory, class View>
auto copy_to(const View& view) {
  return Kokkos::create_mirror_view_and_copy(Memory(), view);
}

// Lennard-Jones forces with half neighbour lists, at the density, cutoff and skin of the usual
// melt.
template <class Layout, class Memory = Kokkos::HostSpace>
struct Forces {
  using Cells = double* [3];
  static constexpr const char* name = "forces";
  static constexpr int items_on_cpu = 108'000;
  static constexpr int items_on_gpu = 1'000'000;
  static constexpr double bound = 1000;
  static constexpr double cutoff = 2.5;
  static constexpr double reach = cutoff + 0.3;
  static constexpr int most_neighbours = 80;

  Kokkos::View<double* [3], Kokkos::LayoutRight, Memory> x;
  Kokkos::View<int*, Layout, Memory> counts;
  Kokkos::View<int**, Layout, Memory> neighbours;

  Layout extents() const { return Layout(x.extent(0), 3); }
  template <class Other>
  Forces<Layout, Other> in() const {
    return {copy_to<Other>(x), copy_to<Other>(counts), copy_to<Other>(neighbours)};
  }

  template <class To>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int i, To& to) const {
    const double xi = x(i, 0);
    const double yi = x(i, 1);
    const double zi = x(i, 2);
    const int count = counts(i);
    double fx = 0;
    double fy = 0;
    double fz = 0;
    for (int n = 0; n < count; ++n) {
      const int j = neighbours(i, n);
      const double dx = x(j, 0) - xi;
      const double dy = x(j, 1) - yi;
      const double dz = x(j, 2) - zi;
      const double r2 = dx * dx + dy * dy + dz * dz;
      if (r2 >= cutoff * cutoff) continue;
      const double inverse2 = 1 / r2;
      const double inverse6 = inverse2 * inverse2 * inverse2;
      const double force = inverse6 * (48 * inverse6 - 24) * inverse2;
      fx -= dx * force;
      fy -= dy * force;
      fz -= dz * force;
      to.add_vector(j, dx * force, dy * force, dz * force);
    }
    to.add_vector(i, fx, fy, fz);
  }

  // A shaken fcc crystal. Its atoms are sorted into bins, in no order within one, as in a liquid.
  static Forces make(int atoms) {
    const double spacing = std::cbrt(4 / 0.8442);
    const int side = side_of_cube(atoms / 4.0);
    const int bins = static_cast<int>((side + 1) * spacing / reach) + 3;
    struct Atom {
      int bin;
      std::uint64_t order;
      std::array<double, 3> x;
    };
    std::vector<Atom> all(atoms);
    for (int i = 0; i < atoms; ++i) {
      const std::array corner{i / 4 / side / side, i / 4 / side % side, i / 4 % side};
      all[i].order = scramble(~i);
      for (int d = 0; d < 3; ++d) {
        const double shift = i % 4 == 3 || i % 4 == d ? 0.25 : 0.75;
        all[i].x.at(d) = (corner.at(d) + shift) * spacing + 0.12 * jitter(3 * i + d);
        all[i].bin = all[i].bin * bins + 1 + static_cast<int>(all[i].x.at(d) / reach);
      }
    }
    std::ranges::sort(all, {}, [](const Atom& atom) { return std::pair(atom.bin, atom.order); });
    std::vector<int> starts(std::size_t(bins) * bins * bins + 1, atoms);
    for (int i = atoms - 1; i >= 0; --i) starts[all[i].bin] = i;
    for (std::size_t bin = starts.size() - 1; bin-- > 0;)
      starts[bin] = std::min(starts[bin], starts[bin + 1]);

    Forces made{decltype(x)("x", atoms), decltype(counts)("counts", atoms),
                decltype(neighbours)("neighbours", atoms, most_neighbours)};
    for (int i = 0; i < atoms; ++i) {
      const auto& own = all[i].x;
      for (int d = 0; d < 3; ++d) made.x(i, d) = own.at(d);
      for (int row = 0; row < 6; ++row) {
        const int middle = all[i].bin + (row / 3 * bins + row % 3 - 1) * bins;
        for (int j = starts[middle - 1]; j < starts[middle + 2]; ++j) {
          const auto& other = all[j].x;
          const double dx = other[0] - own[0];
          const double dy = other[1] - own[1];
          const double dz = other[2] - own[2];
          if (dx > 0 && dx * dx + dy * dy + dz * dz < reach * reach)
            made.neighbours(i, made.counts(i)++) = j;
        }
      }
    }
    return made;
  }
};

// Cloud in cell: each particle shares its charge among the eight nodes around it.
template <class Layout, class Memory = Kokkos::HostSpace>
struct Deposit {
  using Cells = double***;
  static constexpr const char* name = "deposit";
  static constexpr int items_on_cpu = 1'000'000;
  static constexpr int items_on_gpu = 16'000'000;
  static constexpr double bound = 2;
  static constexpr int per_cell = 8;

  Kokkos::View<double* [4], Layout, Memory> particles;  // the place, in cells, and the charge
  int nodes;                                            // along one edge

  Layout extents() const { return Layout(nodes, nodes, nodes); }
  template <class Other>
  Deposit<Layout, Other> in() const {
    return {copy_to<Other>(particles), nodes};
  }

  template <class To>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int p, To& to) const {
    const int i = static_cast<int>(particles(p, 0));
    const int j = static_cast<int>(particles(p, 1));
    const int k = static_cast<int>(particles(p, 2));
    const double x = particles(p, 0) - i;
    const double y = particles(p, 1) - j;
    const double z = particles(p, 2) - k;
    const double near = particles(p, 3) * (1 - x);
    const double far = particles(p, 3) * x;
    to.add(near * (1 - y) * (1 - z), i, j, k);
    to.add(near * (1 - y) * z, i, j, k + 1);
    to.add(near * y * (1 - z), i, j + 1, k);
    to.add(near * y * z, i, j + 1, k + 1);
    to.add(far * (1 - y) * (1 - z), i + 1, j, k);
    to.add(far * (1 - y) * z, i + 1, j, k + 1);
    to.add(far * y * (1 - z), i + 1, j + 1, k);
    to.add(far * y * z, i + 1, j + 1, k + 1);
  }

  // They were sorted in the order of the grid's memory, and a third have since left their cell.
  static Deposit make(int count) {
    const int side = side_of_cube(static_cast<double>(count) / per_cell);
    Deposit made{decltype(particles)("particles", count), side + 3};
    for (int p = 0; p < count; ++p) {
      const int cell = p / per_cell;
      std::array corner{cell / side / side, cell / side % side, cell % side};
      if (std::is_same_v<Layout, Kokkos::LayoutLeft>) std::swap(corner[0], corner[2]);
      for (int d = 0; d < 3; ++d)
        made.particles(p, d) = corner.at(d) + 1.5 + 0.572 * jitter(4ULL * p + d);
      made.particles(p, 3) = 1 + 0.5 * jitter(4ULL * p + 3);
    }
    return made;
  }
};

// The residual of Poisson's equation on an unstructured mesh of hexahedra, with one quadrature
// point.
template <class Layout, class Memory = Kokkos::HostSpace>
struct Assembly {
  using Cells = double*;
  static constexpr const char* name = "assembly";
  static constexpr int items_on_cpu = 512'000;
  static constexpr int items_on_gpu = 8'000'000;
  static constexpr double bound = 10;

  Kokkos::View<int* [8], Layout, Memory> elements;
  Kokkos::View<double* [4], Layout, Memory> nodes;  // the place, and the solution

  Layout extents() const { return Layout(nodes.extent(0)); }
  template <class Other>
  Assembly<Layout, Other> in() const {
    return {copy_to<Other>(elements), copy_to<Other>(nodes)};
  }

  struct Vector {
    double x;
    double y;
    double z;

    KOKKOS_FORCEINLINE_FUNCTION double dot(const Vector& b) const {
      return x * b.x + y * b.y + z * b.z;
    }
    KOKKOS_FORCEINLINE_FUNCTION Vector cross(const Vector& b) const {
      return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x};
    }
  };

  // Along the element's own three axes.
  KOKKOS_FORCEINLINE_FUNCTION Vector gradient(const int (&n)[8], int field) const {
    const double a = nodes(n[7], field) - nodes(n[0], field);
    const double b = nodes(n[6], field) - nodes(n[1], field);
    const double c = nodes(n[5], field) - nodes(n[2], field);
    const double d = nodes(n[4], field) - nodes(n[3], field);
    return {(a - b + c - d) / 8, (a + b - c - d) / 8, (a + b + c + d) / 8};
  }

  template <class To>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(int e, To& to) const {
    const int n[8] = {elements(e, 0), elements(e, 1), elements(e, 2), elements(e, 3),
                      elements(e, 4), elements(e, 5), elements(e, 6), elements(e, 7)};
    const Vector x = gradient(n, 0);
    const Vector y = gradient(n, 1);
    const Vector z = gradient(n, 2);
    const Vector u = gradient(n, 3);
    // The rows of the Jacobian's inverse, times its determinant.
    const Vector yz = y.cross(z);
    const Vector zx = z.cross(x);
    const Vector xy = x.cross(y);
    const double scale = 1 / x.dot(yz);
    const Vector flux{u.dot(yz) * scale, u.dot(zx) * scale, u.dot(xy) * scale};
    const double a = flux.dot({yz.x, zx.x, xy.x});
    const double b = flux.dot({yz.y, zx.y, xy.y});
    const double c = flux.dot({yz.z, zx.z, xy.z});
    to.add(-a - b - c, n[0]);
    to.add(a - b - c, n[1]);
    to.add(-a + b - c, n[2]);
    to.add(a + b - c, n[3]);
    to.add(-a - b + c, n[4]);
    to.add(a - b + c, n[5]);
    to.add(-a + b + c, n[6]);
    to.add(a + b + c, n[7]);
  }

  // A distorted cube.
  static Assembly make(int count) {
    const int side = side_of_cube(count);
    const int edge = side + 1;
    Assembly made{decltype(elements)("elements", count),
                  decltype(nodes)("nodes", edge * edge * edge)};
    for (int node = 0; node < edge * edge * edge; ++node) {
      const std::array place{node % edge, node / edge % edge, node / edge / edge, 0};
      for (int d = 0; d < 4; ++d)
        made.nodes(node, d) = place.at(d) + (d < 3 ? 0.2 : 1) * jitter(4ULL * node + d);
    }
    for (int e = 0; e < count; ++e) {
      for (int corner = 0; corner < 8; ++corner) {
        made.elements(e, corner) =
            ((e / side / side + corner / 4) * edge + e / side % side + corner / 2 % 2) * edge +
            e % side + corner % 2;
      }
    }
    return made;
  }
};

}  // namespace atomicheck::detail::bench
