# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# What a checked application is built with, besides -fsanitize=thread and the forced header.

# With link-time optimisation, g++ would add the hooks only if it linked ThreadSanitizer. A copy
# that is expanded in place, or checked by the C library, has no hook.
set(race_check_flags -fno-lto -fno-plt -U_FORTIFY_SOURCE
  -fno-builtin-memcpy -fno-builtin-memmove -fno-builtin-memset -fno-builtin-memcmp)
# If g++ merged equal functions, a report would name the line of another kernel.
set(race_check_gcc_flags -fno-ipa-icf
  -Wno-tsan --param=tsan-distinguish-volatile=1 -fno-allow-store-data-races)
# Clang adds the hooks after it has vectorised, and gives wide and masked accesses none. It leaves
# out a read that a write follows, and with line tables alone the names of inlined functions.
set(race_check_clang_flags -fno-vectorize -fno-slp-vectorize -fdebug-info-for-profiling
  -mllvm -tsan-instrument-read-before-write -mllvm -tsan-distinguish-volatile)

# The calls that hooks/ stands in for.
set(race_check_link_flags
  memcpy memmove memset memcmp __cxa_guard_release
  pthread_once pthread_mutex_lock pthread_mutex_trylock pthread_mutex_unlock
  omp_get_thread_num omp_set_lock omp_unset_lock __kmpc_critical __kmpc_end_critical
  GOMP_critical_start GOMP_critical_end GOMP_critical_name_start GOMP_critical_name_end
  GOMP_atomic_start GOMP_atomic_end
  MPI_Send MPI_Ssend MPI_Rsend MPI_Isend MPI_Issend MPI_Recv MPI_Irecv MPI_Sendrecv
  MPI_Bcast MPI_Reduce MPI_Allreduce MPI_Scan MPI_Allgather MPI_Alltoall)
list(TRANSFORM race_check_link_flags PREPEND -Wl,--wrap=)
