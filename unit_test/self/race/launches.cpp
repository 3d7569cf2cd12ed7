// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Races between the iterations of each kind of launch.

#include <Kokkos_Graph.hpp>
#include <cmath>

#include "case.hpp"

namespace race_cases {

// In order, only the first iteration writes.
RACE_CASE(running_maximum) {
  const Ints v("v", n);
  const View<int> most("most");
  v(0) = 9;
  v(n - 1) = 5;
  const auto kernel = KOKKOS_LAMBDA(int i) {
    if (!broken) return atomic_max(&most(), v(i));
    if (v(i) > most()) most() = v(i);  // @a
  };
  parallel_for("maximum", n, kernel);
  fence();
  return most() == 9;
}

RACE_CASE(forces_that_are_zero) {
  const View<double* [3]> f("f", n);
  const Reals pull("pull", n);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    atomic_add(&f((i + 17) % n, 1), -pull(i));  // @a
    if (!broken) return atomic_add(&f(i, 1), pull(i));
    f(i, 1) += pull(i);  // @b
  };
  for (int step = 0; step < 5; ++step) parallel_for("force", n, kernel);
  return all_are(Reals(f.data(), f.size()), 0);
}

RACE_CASE(unmanaged_row) {
  const Table out("out", 4, 10);
  const View<int*, MemoryUnmanaged> row(&out(2, 0), 10);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    if (!broken) return atomic_inc(&row(i % 10));
    row(i % 10) += 1;  // @a
  };
  parallel_for("row", n, kernel);
  return each_is(out, [](int i, int) { return i == 2 ? n / 10 : 0; });
}

// The sum shows that the launch ran once.
RACE_CASE(tally_beside_the_output) {
  const Ints out("out", n);
  const Reals energy("energy", 1);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    out(i) += 1;
    if (!broken) return atomic_sub(&energy(0), 0.5);
    energy(0) -= 0.5;  // @a
  };
  parallel_for("tally", n, kernel);
  return all_are(out, 1) && all_are(energy, -0.5 * n);
}

RACE_CASE(two_of_a_hundred_million) {
  constexpr int count = 100'000'000;
  const Ints hits("hits", 1);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    if (i != 31'415'926 && i != count - 1) return;
    if (!broken) return atomic_inc(&hits(0));
    hits(0) += 1;  // @a
  };
  parallel_for("rare", count, kernel);
  return all_are(hits, 2);
}

RACE_CASE(waits_for_a_later_iteration) {
  const Ints done("done", 8);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    while (broken && i < 7 && atomic_load(&done(i + 1)) == 0) continue;  // @a
    atomic_store(&done(i), 1);
  };
  parallel_for("chain", 8, kernel);
  return all_are(done, 1);
}

RACE_CASE(sums_that_cancel) {
  const Reals sum("sum", 1);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    const double term = (i < n / 2 ? 1e8 : -1e8) / (1 + i % (n / 2));
    if (!broken) return atomic_add(&sum(0), term);
    sum(0) += term;  // @a
  };
  parallel_for("cancel", n, kernel);
  fence();
  return std::abs(sum(0)) < 1e-3;
}

// After kokkos-kernels#1781.
RACE_CASE(sweep_in_place) {
  const Ints x = counting("x", n + 1);
  const Ints next = broken ? x : Ints("next", n + 1);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    const int left = x(i);                 // @a
    atomic_store(&next(i + 1), left + 1);  // @b
  };
  parallel_for("sweep", n, kernel);
  return each_is(next, [](int i) { return i; });
}

RACE_CASE(stencil_in_place) {
  const Ints u = counting("u", n);
  const Ints next = broken ? u : counting("next", n);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    const int right = u(i + 1);  // @a
    next(i) = right - 1;         // @b
  };
  parallel_for("stencil", RangePolicy<Schedule<Dynamic>, IndexType<long>>(5, n - 1), kernel);
  return each_is(next, [](int i) { return i; });
}

// As a neighbour list asks for more room.
RACE_CASE(flag_and_needed_size) {
  const Ints resize("resize", 1);
  const Ints needed("needed", 1);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    if (i % 100 < 98) return;
    resize(0) = 1;
    if (!broken) return atomic_max(&needed(0), i % 100);
    needed(0) = i % 100;  // @a
  };
  parallel_for("neighbours", n, kernel);
  return all_are(resize, 1) && all_are(needed, 99);
}

RACE_CASE(reduction_with_a_tally) {
  const Ints odd("odd", 1);
  const auto kernel = KOKKOS_LAMBDA(int i, int& sum) {
    sum += i;
    if (!broken) return atomic_add(&odd(0), i % 2);
    odd(0) += i % 2;  // @a
  };
  int sum = 0;
  parallel_reduce("sum", n, kernel, sum);
  return sum == n * (n - 1) / 2 && all_are(odd, n / 2);
}

RACE_CASE(reducer_with_a_place) {
  using Least = MinLoc<int, int>;
  const Ints place("place", 1);
  const auto kernel = KOKKOS_LAMBDA(int i, Least::value_type& least) {
    const int distance = std::abs(i - 700);
    if (distance >= least.val) return;
    least = {distance, i};
    if (broken) place(0) = i;  // @a
  };
  Least::value_type least;
  parallel_reduce("nearest", n, kernel, Least(least));
  return least.val == 0 && least.loc == 700;
}

RACE_CASE(several_results) {
  const Ints work("work", n);
  const auto kernel = KOKKOS_LAMBDA(int i, int& sum, int& most) {
    int& twice = work(broken ? i / 2 : i);
    twice = 2 * i;  // @a
    sum += 2 * i;
    most = max(most, 2 * i);
  };
  int sum = 0;
  int most = 0;
  parallel_reduce("sum and maximum", n, kernel, sum, Max<int>(most));
  return sum == n * (n - 1) && most == 2 * (n - 1);
}

struct Histogram {
  using value_type = int[];
  int value_count;
  Ints bins;
  bool broken;

  void operator()(int i, value_type own) const {
    (broken ? bins.data() : own)[i % value_count] += 1;  // @a
  }
};

RACE_CASE(array_reduction) {
  const Ints bins("bins", 4);
  parallel_reduce("histogram", n, Histogram{4, bins, broken}, bins);
  return all_are(bins, n / 4);
}

RACE_CASE(compaction_by_scan) {
  const Ints kept("kept", n / 2);
  const auto kernel = KOKKOS_LAMBDA(int i, int& place, bool is_final) {
    const bool keeps = i % 2 == 1;
    if (is_final && (keeps || broken)) kept(place) = i;  // @a
    place += keeps ? 1 : 0;
  };
  int count = 0;
  parallel_scan("compact", n, kernel, count);
  return count == n / 2 && each_is(kept, [](int i) { return 2 * i + 1; });
}

RACE_CASE(scan_in_place) {
  const Ints offsets("offsets", n + 1);
  const Ints counts = broken ? offsets : Ints("counts", n);
  deep_copy(counts, 2);
  const auto kernel = KOKKOS_LAMBDA(int i, int& sum, bool is_final) {
    sum += counts(i) > 0 ? 2 : 0;        // @a
    if (is_final) offsets(i + 1) = sum;  // @b
  };
  parallel_scan("offsets", n, kernel);
  return each_is(offsets, [](int i) { return 2 * i; });
}

RACE_CASE(box_summed_along_an_axis) {
  const View<int**, LayoutLeft> plane("plane", 6, 5);
  const auto kernel = KOKKOS_LAMBDA(int i, int j, int k) {
    if (!broken) return atomic_add(&plane(i, j), k);
    if (i == 4 && j == 3) plane(i, j) += k;  // @a
  };
  parallel_for("project", MDRangePolicy<Rank<3>>({0, 0, 1}, {6, 5, 4}), kernel);
  return all_are(Ints(plane.data(), plane.size()), 6);
}

RACE_CASE(box_with_a_wrong_stride) {
  const Ints flat("flat", 6 * 8);
  const auto kernel = KOKKOS_LAMBDA(int i, int j, int& count) {
    flat(i * (broken ? 7 : 8) + j) = i;  // @a
    ++count;
  };
  int count = 0;
  parallel_reduce("flatten", MDRangePolicy<Rank<2>>({0, 0}, {6, 8}, {2, 4}), kernel, count);
  return count == 48 && each_is(flat, [](int i) { return i / 8; });
}

struct Binning {
  struct Clear {};
  struct Count {};
  Ints bins;
  bool broken;

  void operator()(Clear, int i) const { bins(i) = 0; }
  void operator()(Count, int i) const {
    if (!broken) return atomic_inc(&bins(i % 10));
    ++bins(i % 10);  // @a
  }
};

// Without labels, so the report has to name the functor and the tag.
RACE_CASE(work_tags) {
  const Binning binning{counting("bins", 10), broken};
  parallel_for(RangePolicy<Binning::Clear>(0, 10), binning);
  parallel_for(RangePolicy<Binning::Count>(0, n), binning);
  return all_are(binning.bins, n / 10);
}

RACE_CASE(teams_share_a_column) {
  const Ints sums("sums", width);
  const auto kernel = KOKKOS_LAMBDA(const Team& team) {
    parallel_for(TeamThreadRange(team, width), [&](int j) {
      if (!broken) return atomic_inc(&sums(j));
      sums(j) += 1;  // @a
    });
    team.team_barrier();
  };
  parallel_for("columns", Teams(league, AUTO), kernel);
  return all_are(sums, league);
}

// Work 3 needs 1 and 2, which need 0. The fault is an edge that is left out.
RACE_CASE(work_graph) {
  using Policy = WorkGraphPolicy<std::int32_t, DefaultExecutionSpace>;
  const std::vector<int> rows{0, 2, 3, broken ? 3 : 4, broken ? 3 : 4};
  const std::vector<int> successors{1, 2, 3, 3};
  Policy::graph_type graph;
  graph.row_map = Policy::graph_type::row_map_type("rows", rows.size());
  graph.entries = Policy::graph_type::entries_type("successors", rows.back());
  std::copy(rows.begin(), rows.end(), graph.row_map.data());
  std::copy_n(successors.begin(), rows.back(), graph.entries.data());
  const Ints paths("paths", 4);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    const int count = i == 0 ? 1 : i < 3 ? paths(0) : paths(1) + paths(2);  // @a
    paths(i) = count;                                                       // @b
  };
  parallel_for("paths", Policy(graph), kernel);
  return each_is(paths, [](int i) { return i < 3 ? 1 : 2; });
}

RACE_CASE(graph_node) {
  const Ints x("x", n);
  const Ints sum("sum", 1);
  const auto fill = KOKKOS_LAMBDA(int i) { x(i) = 1; };
  const auto add = KOKKOS_LAMBDA(int i) {
    if (!broken) return atomic_add(&sum(0), x(i));
    sum(0) += x(i);  // @a
  };
  auto graph = Experimental::create_graph([&](const auto& root) {
    root.then_parallel_for("fill", n, fill).then_parallel_for("add", n, add);
  });
  graph.submit();
  return all_are(sum, n);
}

}  // namespace race_cases
