// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Each kind of atomic and lock, and faults that atomics do not mend.

#include <atomic>
#include <cstdint>
#include <mutex>
#include <utility>

#include "case.hpp"

namespace race_cases {

RACE_CASE(desul_beside_a_store) {
  const Ints count("count", 1);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    if (broken && i == 0) count(0) = 0;  // @a
    const desul::MemoryOrderRelaxed relaxed;
    desul::atomic_fetch_add(&count(0), 1, relaxed, desul::MemoryScopeDevice());  // @b
  };
  parallel_for("count", n, kernel);
  return all_are(count, n);
}

RACE_CASE(atomic_ref_beside_a_read) {
  const Ints count("count", 1);
  const Ints tickets("tickets", n);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    const int ticket = std::atomic_ref(count(0)).fetch_add(1);  // @a
    tickets(i) = broken ? count(0) - 1 : ticket;                // @b
  };
  parallel_for("tickets", n, kernel);
  return is_permutation(tickets);
}

RACE_CASE(builtins_beside_an_update) {
  const Ints counts("counts", 2);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    __sync_fetch_and_add(&counts(1), 1);
    if (broken && i == n - 1) {
      counts(0) += 1;  // @b
    } else {
      __atomic_fetch_add(&counts(0), 1, __ATOMIC_RELAXED);  // @a
    }
  };
  parallel_for("count", n, kernel);
  return all_are(counts, n);
}

RACE_CASE(atomic_view_and_plain_alias) {
  const Ints bins("bins", 10);
  const View<int*, MemoryTraits<Atomic>> atomic_bins = bins;
  const auto kernel = KOKKOS_LAMBDA(int i) {
    if (broken && i == 503) {
      bins(i % 10) += 1;  // @a
    } else {
      atomic_bins(i % 10) += 1;  // @b
    }
  };
  parallel_for("bin", n, kernel);
  return all_are(bins, n / 10);
}

RACE_CASE(mutex_not_always_taken) {
  const Ints sum("sum", 1);
  std::mutex mutex;
  parallel_for("sum", n, [&](int i) {
    std::unique_lock lock(mutex, std::defer_lock);
    if (!broken || i != 600) lock.lock();
    sum(0) += 1;  // @a
  });
  return all_are(sum, n);
}

RACE_CASE(two_mutexes_for_one_cell) {
  const Ints sums("sums", 2);
  std::mutex mutexes[2];
  parallel_for("sum", n, [&](int i) {
    const std::lock_guard lock(mutexes[broken ? i / 2 % 2 : i % 2]);
    sums(i % 2) += 1;  // @a
  });
  return all_are(sums, n / 2);
}

RACE_CASE(atomics_of_two_sizes) {
  const View<std::uint64_t> word("word");
  const auto kernel = KOKKOS_LAMBDA(int i) {
    if (broken && i % 2 == 1) {
      atomic_add(reinterpret_cast<std::uint32_t*>(word.data()), 1U);  // @a
    } else {
      atomic_add(word.data(), std::uint64_t{1});  // @b
    }
  };
  parallel_for("count", n, kernel);
  fence();
  return word() == n;
}

RACE_CASE(complex_and_its_real_part) {
  const View<complex<double>> z("z");
  const auto kernel = KOKKOS_LAMBDA(int i) {
    if (broken && i % 2 == 1) {
      atomic_add(&z().real(), 1.0);  // @a
    } else {
      atomic_add(&z(), complex<double>(1, 0));  // @b
    }
  };
  parallel_for("sum", n, kernel);
  fence();
  return z() == complex<double>(n, 0);
}

// Too large for any instruction, so its atomics take a lock.
struct Triple {
  double x, y, z;
  Triple operator+(const Triple& other) const { return {x + other.x, y + other.y, z + other.z}; }
};

RACE_CASE(lock_based_type) {
  const View<Triple*> sums("sums", 2);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    atomic_add(&sums(i % 2), Triple{1, 2, 3});  // @a
    if (broken && i == 11) sums(1).y = 0;       // @b
  };
  parallel_for("sum", n, kernel);
  fence();
  return 2 * sums(0).x == n && sums(1).y == n && 2 * sums(1).z == 3 * n;
}

RACE_CASE(maximum_by_load_and_store) {
  const Ints most("most", 1);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    if (atomic_load(&most(0)) >= i) return;  // @a
    if (!broken) return atomic_max(&most(0), i);
    atomic_store(&most(0), i);  // @b
  };
  parallel_for("maximum", n, kernel);
  return all_are(most, n - 1);
}

RACE_CASE(sum_by_load_and_store) {
  const Ints sum("sum", 1);
  const auto kernel = KOKKOS_LAMBDA(int) {
    int seen = atomic_load(&sum(0));                     // @a
    if (broken) return atomic_store(&sum(0), seen + 1);  // @b
    for (int was; (was = atomic_compare_exchange(&sum(0), seen, seen + 1)) != seen;) seen = was;
  };
  parallel_for("sum", n, kernel);
  return all_are(sum, n);
}

RACE_CASE(first_to_claim) {
  const Ints owner("owner", 1);
  const Ints winners("winners", 1);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    if (atomic_load(&owner(0)) != 0) return;     // @a
    if (broken) atomic_store(&owner(0), i + 1);  // @b
    if (broken || atomic_compare_exchange(&owner(0), 0, i + 1) == 0) atomic_inc(&winners(0));
  };
  parallel_for("claim", n, kernel);
  return all_are(winners, 1);
}

RACE_CASE(slots_by_fetch_add) {
  const Ints next("next", 1);
  const Ints list("list", n);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    const int slot = broken ? atomic_load(&next(0)) : atomic_fetch_add(&next(0), 1);  // @a
    if (broken) atomic_inc(&next(0));                                                 // @b
    list(slot) = i;                                                                   // @c
  };
  parallel_for("append", n, kernel);
  return is_permutation(list);
}

RACE_CASE(slots_of_two_cells) {
  const Ints next("next", 1);
  const Ints list("list", n);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    const int slot = atomic_fetch_add(&next(0), broken ? 1 : 2);
    for (int j = 0; j < 2; ++j) list(slot + j) = 2 * i + j;  // @a
  };
  parallel_for("append pairs", n / 2, kernel);
  return is_permutation(list);
}

RACE_CASE(linked_cells_by_exchange) {
  const Ints head("head", 1);
  const Ints next("next", n);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    next(i) = broken ? std::exchange(head(0), i + 1) : atomic_exchange(&head(0), i + 1);  // @a
  };
  parallel_for("link", n, kernel);
  fence();
  int length = 0;
  for (int at = head(0); at != 0 && length <= n; at = next(at - 1)) ++length;
  return length == n;
}

}  // namespace race_cases
