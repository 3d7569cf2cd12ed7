// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// OpenMP's own means, inside kernels.

#include <omp.h>

#include "case.hpp"

namespace race_cases {

RACE_CASE(omp_atomic) {
  const Ints sum("sum", 1);
  parallel_for("sum", n, [=](int i) {
    int& cell = sum(0);
    if (broken && i == 300) {
      cell += 1;  // @a
    } else {
#pragma omp atomic  // @b
      cell += 1;    // @b
    }
  });
  return all_are(sum, n);
}

[[gnu::noinline]] void add_one(int& cell) {
  cell += 1;  // @a
}

RACE_CASE(omp_critical) {
  const Ints sum("sum", 1);
  parallel_for("sum", n, [=](int i) {
    if (broken && i == n - 1) {
#pragma omp critical(another)
      add_one(sum(0));
    } else {
#pragma omp critical
      add_one(sum(0));
    }
  });
  return all_are(sum, n);
}

RACE_CASE(omp_thread_number) {
  const Ints sums("sums", omp_get_max_threads());
  parallel_for("sum", n, [=](int) {
    sums(broken ? 0 : omp_get_thread_num()) += 1;  // @a
  });
  int sum = 0;
  for (const int part : values_of(sums)) sum += part;
  return sum == n;
}

}  // namespace race_cases
