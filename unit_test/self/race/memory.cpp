// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// Races on each kind of memory, and by each way to reach it.

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "case.hpp"

namespace race_cases {

RACE_CASE(raw_pointer) {
  int* const cells = static_cast<int*>(kokkos_malloc("cells", n * sizeof(int)));
  const auto kernel = KOKKOS_LAMBDA(int i) {
    cells[broken && i == 500 ? 499 : i] = i;  // @a
  };
  parallel_for("fill", n, kernel);
  const bool is_right = is_permutation(Ints(cells, n));
  kokkos_free(cells);
  return is_right;
}

RACE_CASE(std_vector) {
  std::vector<int> bins(10);
  parallel_for("count", n, [&](int i) {
    if (!broken) return atomic_inc(&bins[i % 10]);
    bins[i % 10] += 1;  // @a
  });
  fence();
  return bins == std::vector<int>(10, n / 10);
}

RACE_CASE(captured_by_reference) {
  int sum = 0;
  parallel_for("sum", n, [&](int i) {
    if (!broken) return atomic_add(&sum, i);
    sum += i;  // @a
  });
  fence();
  return sum == n * (n - 1) / 2;
}

int calls = 0;

RACE_CASE(global_counter) {
  parallel_for("count", n, [=](int) {
    if (!broken) return atomic_inc(&calls);
    ++calls;  // @a
  });
  fence();
  return calls == n;
}

RACE_CASE(memcpy_of_rows) {
  const Ints from = counting("from", n);
  const Ints to("to", n);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    const int first = broken && i == 7 ? 69 : 10 * i;
    std::memcpy(&to(first), &from(10 * i), 10 * sizeof(int));  // @a
  };
  parallel_for("pack", n / 10, kernel);
  return is_permutation(to);
}

RACE_CASE(std_copy_from_a_neighbour) {
  const Ints rows = counting("rows", n);
  const Ints shifted = broken ? rows : Ints("shifted", n);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    std::copy_n(&rows((i + 1) % 10 * 100), 100, &shifted(i * 100));  // @a
  };
  parallel_for("shift", 10, kernel);
  return each_is(shifted, [](int i) { return (i + 100) % n; });
}

RACE_CASE(memset_of_a_shared_row) {
  const Table work("work", 10, 50);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    std::memset(&work(broken ? 0 : i, 0), 0, 50 * sizeof(int));  // @a
    if (i == 9) work(broken ? 0 : i, 3) = 1;                     // @b
  };
  parallel_for("clear", 10, kernel);
  return each_is(work, [](int i, int j) { return i == 9 && j == 3 ? 1 : 0; });
}

// With AVX-512 this loop is a gather and a scatter.
#if defined(__x86_64__) && !defined(__clang__)
[[gnu::target_clones("avx512f", "default"), gnu::optimize("O3")]]
#endif
void scatter(double* __restrict f, const int* __restrict nodes, const double* __restrict w) {
#ifdef _OPENMP
#pragma omp simd
#endif
  for (int j = 0; j < 16; ++j) f[nodes[j]] += w[j];  // @a
}

RACE_CASE(vectorised_scatter) {
  const Ints nodes = counting("nodes", 16 * 20);
  const Reals f("f", 16 * 20);
  const Reals w("w", 16);
  deep_copy(w, 0.5);
  if (broken) nodes(16 * 9 + 5) = 37;
  const auto kernel = KOKKOS_LAMBDA(int e) { scatter(f.data(), &nodes(16 * e), w.data()); };
  parallel_for("assemble", 20, kernel);
  return all_are(f, 0.5);
}

RACE_CASE(vectorised_loop_one_too_far) {
  const Ints x("x", 64 * 10 + 1);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    int* const row = &x(64 * i);
    const int count = broken ? 65 : 64;
    for (int j = 0; j < count; ++j) row[j] = i;  // @a
  };
  parallel_for("rows", 10, kernel);
  return each_is(x, [](int i) { return i / 64 % 10; });
}

RACE_CASE(neighbouring_bytes) {
  const View<char*> marks("marks", n);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    marks(broken && i == 42 ? 41 : i) += 1;  // @a
  };
  parallel_for("mark", n, kernel);
  fence();
  return std::count(marks.data(), marks.data() + n, 1) == n;
}

RACE_CASE(neighbouring_bits) {
  const View<unsigned*> words("words", 2);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    if (!broken) return atomic_or(&words(i / 32), 1U << i % 32);
    words(i / 32) |= 1U << i % 32;  // @a
  };
  parallel_for("set bits", 64, kernel);
  fence();
  return (words(0) & words(1)) == ~0U;
}

struct Pair {
  short low;
  short high;
};

RACE_CASE(members_of_a_struct) {
  const View<Pair*> pairs("pairs", 10);
  const View<Pair*> blank("blank", 1);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    if (i >= 10) {
      pairs(i - 10).high = 2;  // @a
    } else if (broken) {
      pairs(i) = blank(0);  // @b
    } else {
      pairs(i).low = 1;
    }
  };
  parallel_for("halves", 20, kernel);
  fence();
  return std::all_of(&pairs(0), &pairs(0) + 10, [](Pair p) { return p.low == 1 && p.high == 2; });
}

RACE_CASE(flags_of_one_value) {
  const Ints failed("failed", 1);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    if (i % 7 == 3) failed(0) = broken ? i : 1;  // @a
  };
  parallel_for("validate", n, kernel);
  return all_are(failed, 1);
}

RACE_CASE(write_past_the_end) {
  const Ints x("x", 10);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    x.data()[i] = 1;  // @a
  };
  parallel_for("fill", broken ? 11 : 10, kernel);
  return all_are(x, 1);
}

RACE_CASE(write_before_the_start) {
  const Ints bins("bins", 10);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    const int bin = broken && i == 77 ? -1 : i % 10;
    atomic_inc(bins.data() + bin);  // @a
  };
  parallel_for("bin", n, kernel);
  return all_are(bins, n / 10);
}

[[gnu::noinline]] int through(int* buffer, int value) {
  *static_cast<volatile int*>(buffer) = value;  // @a
  return value;
}

// Each iteration gets the block that the last one freed.
RACE_CASE(malloc_in_a_kernel) {
  const Ints out("out", n);
  const Ints shared("shared", 1);
  const auto kernel = KOKKOS_LAMBDA(int i) {
    int* const block = static_cast<int*>(std::malloc(64));
    std::vector<int> list(1 + i % 5, i);
    out(i) = through(broken ? shared.data() : block, through(list.data(), i));
    std::free(block);
  };
  parallel_for("allocate", n, kernel);
  return is_permutation(out);
}

RACE_CASE(thread_local_buffer) {
  const Ints out("out", n);
  parallel_for("buffer", n, [=](int i) {
    static thread_local int own[4];
    static int shared[4];
    out(i) = through(broken ? shared : own, i);
  });
  return is_permutation(out);
}

RACE_CASE(static_local_table) {
  const Ints out("out", n);
  parallel_for("look up", n, [=](int i) {
    static const std::vector<int> table(4, out.extent_int(0));
    static int cached = 0;
    if (broken && cached == 0) cached = table[0];  // @a
    out(i) = table[i % 4];
  });
  return all_are(out, n);
}

RACE_CASE(shared_pointer_copies) {
  const auto shared = std::make_shared<int>(3);
  const Ints out("out", n);
  parallel_for("copy", n, [=](int i) {
    if (broken) ++*shared;                    // @a
    const std::shared_ptr<int> own = shared;  // NOLINT(performance-unnecessary-copy-initialization)
    const auto cell = subview(out, i);
    cell() = broken ? 3 : *own;
  });
  return all_are(out, 3);
}

}  // namespace race_cases
