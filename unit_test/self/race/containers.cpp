// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Kokkos's containers and algorithms, whose own sharing is no finding, and faults in their use.

#include <Kokkos_Bitset.hpp>
#include <Kokkos_DualView.hpp>
#include <Kokkos_Random.hpp>
#include <Kokkos_ScatterView.hpp>
#include <Kokkos_Sort.hpp>
#include <Kokkos_StdAlgorithms.hpp>
#include <Kokkos_UnorderedMap.hpp>

#include "atomicheck/scatter.hpp"
#include "case.hpp"

namespace race_cases {

RACE_CASE(scatter_view) {
  Ints bins("bins", 10);
  auto scatter = Experimental::create_scatter_view(bins);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    if (broken) {
      bins(i % 10) += 1;  // @a
    } else {
      scatter.access()(i % 10) += 1;
    }
  };
  parallel_for("bin", n, kernel);
  Experimental::contribute(bins, scatter);
  return all_are(bins, n / 10);
}

template <class Contribution>
void bin_without_copies(const Ints& bins) {
  using namespace Experimental;
  const auto scatter = create_scatter_view<ScatterSum, ScatterNonDuplicated, Contribution>(bins);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    scatter.access()(i % 10) += 1;  // @a
  };
  parallel_for("bin", n, kernel);
}

RACE_CASE(scatter_view_without_atomics) {
  const Ints bins("bins", 10);
  if (broken) {
    bin_without_copies<Experimental::ScatterNonAtomic>(bins);
  } else {
    bin_without_copies<Experimental::ScatterAtomic>(bins);
  }
  return all_are(bins, n / 10);
}

RACE_CASE(token_released_early) {
  const Experimental::UniqueToken<> tokens;
  const Ints sums("sums", tokens.size());
  const auto kernel = KOKKOS_LAMBDA(int) {
    const int token = tokens.acquire();
    if (broken) tokens.release(token);
    sums(token) += 1;  // @a
    if (!broken) tokens.release(token);
  };
  parallel_for("sum", n, kernel);
  return Experimental::reduce(DefaultExecutionSpace(), sums) == n;
}

RACE_CASE(random_pool) {
  const Random_XorShift64_Pool<> pool(7);
  const Ints draws("draws", n);
  const Ints count("count", 1);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    auto generator = pool.get_state();
    draws(i) = generator.rand(1, 7);
    pool.free_state(generator);
    if (broken) count(0) += 1;  // @a
  };
  parallel_for("draw", n, kernel);
  const std::vector<int> values = values_of(draws);
  return std::ranges::min(values) == 1 && std::ranges::max(values) == 6;
}

RACE_CASE(blocks_of_a_pool) {
  const MemoryPool<DefaultExecutionSpace> pool(HostSpace(), 1 << 16, 64, 64, 1 << 12);
  const Ints shared("shared", 1);
  const Ints out("out", n);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    if (broken) shared(0) = i;  // @a
    void* const block = pool.allocate(64);
    *static_cast<volatile int*>(block) = i;
    out(i) = *static_cast<volatile int*>(block);
    pool.deallocate(block, 64);
  };
  parallel_for("borrow", n, kernel);
  return is_permutation(out);
}

RACE_CASE(first_to_set_a_bit) {
  const Bitset<> seen(10);
  const Ints visits("visits", 10);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    const bool is_first = !seen.test(i % 10) && seen.set(i % 10);
    if (is_first || broken) visits(i % 10) += 1;  // @a
  };
  parallel_for("visit", n, kernel);
  return seen.count() == 10 && all_are(visits, 1);
}

RACE_CASE(map_values) {
  UnorderedMap<int, int> map(100);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    int& count = map.value_at(map.insert(i % 10, 0).index());
    if (!broken) return atomic_inc(&count);
    count += 1;  // @a
  };
  parallel_for("count keys", n, kernel);
  fence();
  return map.size() == 10 && map.value_at(map.find(3)) == n / 10;
}

RACE_CASE(dual_view) {
  DualView<int*> bins("bins", 10);
  const auto device = bins.view_device();
  const auto kernel = KOKKOS_LAMBDA(int i) {
    if (!broken) return atomic_inc(&device(i % 10));
    device(i % 10) += 1;  // @a
  };
  parallel_for("bin", n, kernel);
  bins.modify_device();
  bins.sync_host();
  return bins.view_host()(3) == n / 10;
}

RACE_CASE(sorts) {
  const Ints keys("keys", n);
  const Ints more("more", n);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    keys(i * (broken ? 2 : 7) % n) = i;  // @a
    more(i) = n - 1 - i;
  };
  parallel_for("shuffle", n, kernel);
  sort(keys);
  BinSort<Ints, BinOp1D<Ints>> bins(more, BinOp1D<Ints>(50, 0, n), true);
  bins.create_permute_vector();
  bins.sort(more);
  return each_is(keys, [](int i) { return i; }) && values_of(more) == values_of(keys);
}

RACE_CASE(std_algorithms) {
  const DefaultExecutionSpace space;
  const Ints x = counting("x", n);
  Ints odd("odd", n);
  const Ints visits("visits", 1);
  Experimental::reverse(space, x);
  Experimental::copy_if(space, x, odd, [](int value) { return value % 2 == 1; });
  Experimental::for_each("visit", space, x, [=](int) {
    if (!broken) return atomic_inc(&visits(0));
    visits(0) += 1;  // @a
  });
  return all_are(visits, n) && each_is(odd, [](int i) { return max(n - 1 - 2 * i, 0); });
}

RACE_CASE(atomicheck_scatter) {
  const Ints bins("bins", 10);
  const View<double*> sums("sums", 10);
  const atomicheck::Scatter counts(bins);
  const atomicheck::ReproducibleScatter exact(sums, 1);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    exact.access()(i % 10) += i % 20 < 10 ? 1 : 99;
    if (broken && i == 10) {
      bins(0) += 1;  // @a
    } else {
      counts.access()(i % 10) += 1;  // @b
    }
  };
  parallel_for("bin", n, kernel);
  counts.contribute();
  exact.contribute();
  return all_are(bins, n / 10) && sums(9) == 5 * n;
}

}  // namespace race_cases
