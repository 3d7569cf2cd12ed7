// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "atomicheck/engine/space/affinity.hpp"

#include <sched.h>

#include <vector>

// Weak, since a Kokkos without OpenMP links no such runtime.
extern "C" {
[[gnu::weak]] int omp_get_proc_bind();
[[gnu::weak]] int omp_get_num_places();
[[gnu::weak]] int omp_get_place_num();
[[gnu::weak]] int omp_get_place_num_procs(int place);
[[gnu::weak]] void omp_get_place_proc_ids(int place, int* processors);
}

namespace atomicheck::detail {
namespace {

cpu_set_t processors_of_all_places() {
  cpu_set_t all;
  CPU_ZERO(&all);
  if (omp_get_num_places == nullptr || omp_get_proc_bind() == 0) return all;
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> processors(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, processors.data());
    for (const int processor : processors) CPU_SET(processor, &all);
  }
  return all;
}

}  // namespace

void unbind_this_thread() {
  static const cpu_set_t processors = processors_of_all_places();
  if (CPU_COUNT(&processors) == 0) return;
  // OpenMP binds a thread that is new to it once, which must not be at a later parallel region.
  omp_get_place_num();
  sched_setaffinity(0, sizeof processors, &processors);
}

}  // namespace atomicheck::detail
