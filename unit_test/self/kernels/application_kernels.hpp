// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
#pragma once

// Kernels as real codes have them. With `broken`, one atomic of each is not.

#include <Kokkos_Core.hpp>
#include <Kokkos_ScatterView.hpp>
#include <algorithm>
#include <atomicheck/check_kernel.hpp>
#include <functional>
#include <ostream>
#include <set>
#include <vector>

#include "atomicheck/model/random.hpp"

namespace atomicheck::testing {

using Ints = Kokkos::View<int*>;
using Doubles = Kokkos::View<double*>;
using Team = Kokkos::TeamPolicy<>::member_type;

// The same on the host and on a device, in place of an input array.
KOKKOS_INLINE_FUNCTION int drawn(int index, int limit) {
  return static_cast<int>(detail::scramble(index + 1) % static_cast<unsigned>(limit));
}

KOKKOS_INLINE_FUNCTION double weight_of(int index) { return 0.1 + drawn(index, 1000) / 997.0; }

template <class T>
KOKKOS_FORCEINLINE_FUNCTION void add(bool plainly, T* cell, const T& value) {
  if (plainly) {
    *cell = *cell + value;
  } else {
    Kokkos::atomic_add(cell, value);
  }
}

KOKKOS_FORCEINLINE_FUNCTION int next_slot(bool plainly, int* count) {
  return plainly ? (*count)++ : Kokkos::atomic_fetch_add(count, 1);
}

inline std::vector<int> on_host(const Ints& view) {
  const auto mirror = Kokkos::create_mirror_view_and_copy(Kokkos::HostSpace(), view);
  return {mirror.data(), mirror.data() + mirror.size()};
}

// Whether the values above 0 are 1 to `count`, once each.
inline bool holds_each_once(const Ints& view, int count) {
  std::vector<int> values = on_host(view);
  std::erase(values, 0);
  return std::ssize(values) == count && std::ssize(std::set(values.begin(), values.end())) == count;
}

inline KernelReport force_scatter(const KernelOptions& options, bool broken) {
  constexpr int atoms = 500;
  const Kokkos::View<double* [3], Kokkos::LayoutLeft> force("force", atoms);
  return check_kernel(
      options, atoms,
      KOKKOS_LAMBDA(int atom) {
        for (int neighbour = 1; neighbour <= 3; ++neighbour) {
          for (int axis = 0; axis < 3; ++axis) {
            const double pull = weight_of(9 * atom + 3 * neighbour + axis);
            add(broken, &force(atom, axis), pull);
            Kokkos::atomic_sub(&force((atom + neighbour) % atoms, axis), pull);
          }
        }
      },
      force);
}

inline KernelReport charge_deposit(const KernelOptions& options, bool broken) {
  constexpr int particles = 4000;
  const Doubles rho("rho", particles / 20 + 1);
  return check_kernel(
      options, particles,
      KOKKOS_LAMBDA(int particle) {
        Kokkos::atomic_add(&rho(particle / 20), 0.5);
        add(broken, &rho(particle / 20 + 1), 0.5);
      },
      rho);
}

inline KernelReport finite_element_assembly(const KernelOptions& options, bool broken) {
  constexpr int side = 40;
  const Kokkos::View<float**> load("load", side + 1, side + 1);
  const Kokkos::MDRangePolicy<Kokkos::Rank<2>> elements({0, 0}, {side, side});
  return check_kernel(
      options, elements,
      KOKKOS_LAMBDA(int x, int y) {
        for (int corner = 0; corner < 4; ++corner) {
          add(broken && corner == 3, &load(x + corner / 2, y + corner % 2),
              static_cast<float>(weight_of(x * side + y)));
        }
      },
      load);
}

inline KernelReport binning(KernelOptions options, bool broken) {
  constexpr int particles = 2000;
  constexpr int room = 50;
  const Ints count("count", particles / room);
  const Ints bins("bins", particles);
  options.predicate = [&] { return holds_each_once(bins, particles); };
  return check_kernel(
      options, particles,
      KOKKOS_LAMBDA(int particle) {
        const int bin = particle / room;
        bins(bin * room + next_slot(broken, &count(bin))) = particle + 1;
      },
      count, bins);
}

// Row r has the columns r, r + 1 and r + 2, so that each column has three entries.
inline KernelReport sparse_transpose(KernelOptions options, bool broken) {
  constexpr int rows = 1000;
  const Ints filled("filled", rows);
  const Ints entries("entries", 3 * rows);
  options.predicate = [&] { return holds_each_once(entries, 3 * rows); };
  return check_kernel(
      options, rows,
      KOKKOS_LAMBDA(int row) {
        for (int entry = 0; entry < 3; ++entry) {
          const int column = (row + entry) % rows;
          entries(3 * column + next_slot(broken && entry == 1, &filled(column))) =
              3 * row + entry + 1;
        }
      },
      filled, entries);
}

// Speculative colouring of a ring. Neighbours may take one colour, which a later pass mends, but
// the sizes of the colour classes must be right.
inline KernelReport graph_colouring(KernelOptions options, bool broken) {
  constexpr int vertices = 2000;
  const Ints colour("colour", vertices);
  const Ints class_size("class_size", 4);
  options.predicate = [&] {
    std::vector<int> counted(4);
    for (const int taken : on_host(colour)) ++counted.at(taken);
    return counted == on_host(class_size);
  };
  return check_kernel(
      options, vertices,
      KOKKOS_LAMBDA(int vertex) {
        const int left = Kokkos::atomic_load(&colour((vertex + vertices - 1) % vertices));
        const int right = Kokkos::atomic_load(&colour((vertex + 1) % vertices));
        int free = 1;
        while (free == left || free == right) ++free;
        Kokkos::atomic_store(&colour(vertex), free);
        add(broken, &class_size(free), 1);
      },
      colour, class_size);
}

using ScratchInts = Kokkos::View<int*, Kokkos::DefaultExecutionSpace::scratch_memory_space,
                                 Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

inline KernelReport histogram_in_scratch(const KernelOptions& options, bool broken) {
  constexpr int bins = 8;
  constexpr int keys = 128;
  const Ints histogram("histogram", bins);
  auto teams = Kokkos::TeamPolicy<>(24, Kokkos::AUTO);
  teams.set_scratch_size(0, Kokkos::PerTeam(ScratchInts::shmem_size(bins)));
  return check_kernel(
      options, teams,
      KOKKOS_LAMBDA(const Team& team) {
        const ScratchInts local(team.team_scratch(0), bins);
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, bins), [&](int bin) { local(bin) = 0; });
        team.team_barrier();
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, keys), [&](int key) {
          add(broken, &local(drawn(team.league_rank() * keys + key, bins)), 1);
        });
        team.team_barrier();
        Kokkos::parallel_for(Kokkos::TeamThreadRange(team, bins),
                             [&](int bin) { Kokkos::atomic_add(&histogram(bin), local(bin)); });
      },
      histogram);
}

// Each team sums a block, and one of its threads adds that to the block's cluster.
inline KernelReport cluster_sums(const KernelOptions& options, bool broken) {
  const Doubles sums("sums", 4);
  return check_kernel(
      options, Kokkos::TeamPolicy<>(200, Kokkos::AUTO),
      KOKKOS_LAMBDA(const Team& team) {
        double sum = 0;
        Kokkos::parallel_reduce(
            Kokkos::TeamThreadRange(team, 16),
            [&](int point, double& part) { part += weight_of(team.league_rank() * 16 + point); },
            sum);
        Kokkos::single(Kokkos::PerTeam(team),
                       [&] { add(broken, &sums(team.league_rank() / 50), sum); });
      },
      sums);
}

// The largest wave speed in each block, for the time step.
inline KernelReport largest_speed(const KernelOptions& options, bool broken) {
  const Doubles fastest("fastest", 500);
  return check_kernel(
      options, 2000,
      KOKKOS_LAMBDA(int zone) {
        double* block = &fastest(zone / 4);
        if (!broken) {
          Kokkos::atomic_max(block, weight_of(zone));
        } else if (Kokkos::atomic_load(block) < weight_of(zone)) {
          Kokkos::atomic_store(block, weight_of(zone));
        }
      },
      fastest);
}

inline KernelReport transposed_product(const KernelOptions& options, bool broken) {
  constexpr int rows = 1000;
  const Doubles y("y", rows + 2);
  const Kokkos::View<double*, Kokkos::MemoryTraits<Kokkos::Atomic>> atomic_y = y;
  return check_kernel(
      options, Kokkos::RangePolicy<>(1, rows + 1),
      KOKKOS_LAMBDA(int row) {
        atomic_y(row - 1) -= weight_of(row);
        atomic_y(row + 1) -= weight_of(row);
        if (broken) {
          y(row) += 2 * weight_of(row);
        } else {
          atomic_y(row) += 2 * weight_of(row);
        }
      },
      atomic_y);
}

struct Stress {
  double entry[6];

  KOKKOS_FUNCTION Stress operator+(Stress other) const {
    for (int index = 0; index < 6; ++index) other.entry[index] += entry[index];
    return other;
  }
};

// Kokkos updates this type under a lock.
inline KernelReport virial_by_slab(const KernelOptions& options, bool broken) {
  const Kokkos::View<Stress*> virial("virial", 250);
  return check_kernel(
      options, 1000,
      KOKKOS_LAMBDA(int pair) {
        const double w = weight_of(pair);
        add(broken, &virial(pair / 4), Stress{{w, 2 * w, 3 * w, -w, 0.5, 1}});
      },
      virial);
}

inline KernelReport structure_factor(const KernelOptions& options, bool broken) {
  using Complex = Kokkos::complex<double>;
  const Kokkos::View<Complex*> factor("factor", 250);
  return check_kernel(
      options, 1000,
      KOKKOS_LAMBDA(int atom) {
        add(broken, &factor(atom / 4),
            Complex(Kokkos::cos(weight_of(atom)), Kokkos::sin(weight_of(atom))));
      },
      factor);
}

// Four vertices of the frontier reach each new one, and only one of them may queue it.
inline KernelReport breadth_first_step(KernelOptions options, bool broken) {
  constexpr int reached = 500;
  const Ints level("level", reached);
  const Ints queue("queue", 4 * reached);
  const Kokkos::View<int> queued("queued");
  options.predicate = [&] { return holds_each_once(queue, reached); };
  return check_kernel(
      options, 4 * reached,
      KOKKOS_LAMBDA(int edge) {
        int* seen = &level(edge / 4);
        if (Kokkos::atomic_load(seen) != 0) return;
        if (broken) {
          Kokkos::atomic_store(seen, 1);
        } else if (Kokkos::atomic_compare_exchange(seen, 0, 1) != 0) {
          return;
        }
        queue(Kokkos::atomic_fetch_add(&queued(), 1)) = edge / 4 + 1;
      },
      level, queue, queued);
}

inline KernelReport monte_carlo_tally(const KernelOptions& options, bool broken) {
  const Doubles flux("flux", 64);
  const Ints collisions("collisions", 64);
  const Kokkos::Experimental::ScatterView<double*> scatter(flux);
  return check_kernel(
      options, 2000,
      KOKKOS_LAMBDA(int history) {
        auto tally = scatter.access();
        tally(history / 32) += weight_of(history);
        add(broken, &collisions(history / 32), 1);
      },
      scatter, collisions);
}

struct Application {
  const char* name;
  std::function<KernelReport(const KernelOptions&, bool broken)> check;
  const char* racy_cell;
  bool has_teams = false;
};

inline const std::vector<Application> applications{
    {"force_scatter", force_scatter, "force("},
    {"charge_deposit", charge_deposit, "rho("},
    {"finite_element_assembly", finite_element_assembly, "load("},
    {"binning", binning, "count("},
    {"sparse_transpose", sparse_transpose, "filled("},
    {"graph_colouring", graph_colouring, "class_size("},
    {"histogram_in_scratch", histogram_in_scratch, "byte ", true},
    {"cluster_sums", cluster_sums, "sums(", true},
    {"largest_speed", largest_speed, "fastest("},
    {"transposed_product", transposed_product, "y("},
    {"virial_by_slab", virial_by_slab, "virial("},
    {"structure_factor", structure_factor, "factor("},
    {"breadth_first_step", breadth_first_step, "level("},
    {"monte_carlo_tally", monte_carlo_tally, "collisions("}};

inline std::ostream& operator<<(std::ostream& out, const Application& application) {
  return out << application.name;
}

}  // namespace atomicheck::testing
