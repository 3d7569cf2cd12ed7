// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

// The linker sends the application's calls of OpenMP here.

#include "race/hooks/hook.hpp"
#include "race/launch/launch.hpp"

using namespace atomicheck::race;

ATOMICHECK_WEAK int omp_get_max_threads();
ATOMICHECK_WEAK int omp_get_thread_num();

ATOMICHECK_HOOK int __wrap_omp_get_thread_num() {
  return mode == Mode::kernel ? thread_number(ATOMICHECK_REAL(omp_get_max_threads)())
                              : ATOMICHECK_REAL(omp_get_thread_num)();
}

// NOLINTBEGIN(bugprone-macro-parentheses)
#define ATOMICHECK_LOCK(LOCK, UNLOCK, PARAMETERS, ARGUMENTS, OBJECT) \
  ATOMICHECK_WEAK void LOCK PARAMETERS;                              \
  ATOMICHECK_WEAK void UNLOCK PARAMETERS;                            \
  ATOMICHECK_HOOK void __wrap_##LOCK PARAMETERS {                    \
    ATOMICHECK_REAL(LOCK) ARGUMENTS;                                 \
    acquire_object(OBJECT);                                          \
  }                                                                  \
  ATOMICHECK_HOOK void __wrap_##UNLOCK PARAMETERS {                  \
    release_object(OBJECT);                                          \
    ATOMICHECK_REAL(UNLOCK) ARGUMENTS;                               \
  }
// NOLINTEND(bugprone-macro-parentheses)

namespace {
char unnamed_section;
char atomic_section;
}  // namespace

ATOMICHECK_LOCK(omp_set_lock, omp_unset_lock, (void* lock), (lock), lock)
// What g++ makes of "omp critical", and of an "omp atomic" that no instruction can do.
ATOMICHECK_LOCK(GOMP_critical_start, GOMP_critical_end, (), (), &unnamed_section)
ATOMICHECK_LOCK(GOMP_critical_name_start, GOMP_critical_name_end, (void** name), (name), name)
ATOMICHECK_LOCK(GOMP_atomic_start, GOMP_atomic_end, (), (), &atomic_section)
// And what Clang does.
ATOMICHECK_LOCK(__kmpc_critical, __kmpc_end_critical, (void* place, int thread, void* name),
                (place, thread, name), name)
