# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Only node.cpp needs MPI, so the kernels compile in every build.
_atomicheck_add_kernels(atomicheck_mpi_checks checks.cpp)
_atomicheck_add_kernels(atomicheck_mpi_bench bench.cpp)

set_target_properties(atomicheck_mpi_checks atomicheck_mpi_bench PROPERTIES EXCLUDE_FROM_ALL ON)

set(MPI_CXX_SKIP_MPICXX ON)
set(chosen_launcher "${MPIEXEC_EXECUTABLE}")
find_package(MPI QUIET COMPONENTS CXX)
if(NOT MPI_FOUND)
  if("MPI" IN_LIST ATOMICHECK_REQUIRE)
    message(FATAL_ERROR "No MPI found, and ATOMICHECK_REQUIRE names it.")
  endif()
  # The search caches Slurm's srun even so, which would hide the launcher of an MPI installed later.
  if(NOT chosen_launcher)
    unset(MPIEXEC_EXECUTABLE CACHE)
  endif()
  message(STATUS "No MPI found: atomics between processes will not be checked")
  return()
endif()

add_library(atomicheck_node STATIC node.cpp)
target_link_libraries(atomicheck_node PUBLIC atomicheck_runner PRIVATE MPI::MPI_CXX)

add_executable(atomicheck-mpi)
target_link_libraries(atomicheck-mpi PRIVATE
  atomicheck_mpi_checks atomicheck_calls atomicheck_node atomicheck_runtime atomicheck_configuration)

# Open MPI would refuse root, and more ranks than cores.
set(permissions OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1)
set(two_ranks ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2)
add_test(NAME mpi.memory COMMAND ${two_ranks} $<TARGET_FILE:atomicheck-mpi>)
set_tests_properties(mpi.memory PROPERTIES LABELS "mpi;memory")
set(tests mpi.memory)
if(ATOMICHECK_BENCHMARKS)
  add_executable(atomicheck-mpi-bench)
  target_link_libraries(atomicheck-mpi-bench PRIVATE
    atomicheck_mpi_bench atomicheck_node atomicheck_bench atomicheck_runtime atomicheck_configuration)
  add_test(NAME mpi.perf COMMAND ${two_ranks} $<TARGET_FILE:atomicheck-mpi-bench> --quick)
  set_tests_properties(mpi.perf PROPERTIES LABELS "mpi;perf")
  list(APPEND tests mpi.perf)
endif()
if(ATOMICHECK_SELF_TESTS AND ATOMICHECK_BENCHMARKS)
  add_test(NAME self.Ranks COMMAND atomicheck-program-tests --gtest_filter=Ranks.*)
  set_tests_properties(self.Ranks PROPERTIES LABELS "mpi;self" FAIL_REGULAR_EXPRESSION "Running 0 tests")
  list(APPEND tests self.Ranks)
endif()
set_tests_properties(${tests} PROPERTIES ENVIRONMENT "${permissions}" RUN_SERIAL ON TIMEOUT 600)
