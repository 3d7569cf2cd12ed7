# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
cmake_minimum_required(VERSION 3.22)
project(atomicheck VERSION 0.2.0 LANGUAGES CXX
        DESCRIPTION "A regression suite for Kokkos's atomic operations")

include(cmake/System.cmake)
include(CMakeDependentOption)
include(GNUInstallDirs)

option(ATOMICHECK_PROGRAMS "Build the programs, and not only the library" ${PROJECT_IS_TOP_LEVEL})
option(ATOMICHECK_INSTALL "Add install rules" ${PROJECT_IS_TOP_LEVEL})
option(ATOMICHECK_GATE_ONLY "Build only atomicheck-gate and atomicheck-scan, which need no Kokkos" OFF)
cmake_dependent_option(ATOMICHECK_BENCHMARKS "Build atomicheck-bench" ON ATOMICHECK_PROGRAMS OFF)
cmake_dependent_option(ATOMICHECK_MPI "Build the programs that need MPI, if it is found" ON
                       ATOMICHECK_BENCHMARKS OFF)
cmake_dependent_option(ATOMICHECK_SELF_TESTS "Build the tests of the suite itself" ON
                       ATOMICHECK_PROGRAMS OFF)
option(ATOMICHECK_SHORT_TYPE_LIST "Check only one or two types of each kind" OFF)
option(ATOMICHECK_HIP_UNSAFE_FP_ATOMICS "On HIP, compile with -munsafe-fp-atomics" OFF)
set(ATOMICHECK_HIP_ATOMIC_BACKWARD_COMPAT "" CACHE STRING
    "On HIP, the value of __HIP_ATOMIC_BACKWARD_COMPAT: 0, 1, or empty for HIP's default")
set(ATOMICHECK_LAUNCHER "" CACHE STRING "What ctest starts the checks with, such as 'srun -n 4'")

# These hold for this folder and below, so a parent project keeps its own.
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# Unoptimised atomics are not the ones that applications run.
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES AND NOT CMAKE_CXX_FLAGS MATCHES "(^| )-O")
  string(APPEND CMAKE_CXX_FLAGS " -O2")
endif()
# Most of the time of a small source goes to the headers that it shares with the rest of its target.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
  set(CMAKE_UNITY_BUILD_BATCH_SIZE 40)
endif()
# For code that is neither tested nor timed: reading and writing files, models of containers.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
if("${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}}" MATCHES "-O[23]")
  set(atomicheck_quick_to_compile -Og)
endif()
# Clang 19 and later warn inside libstdc++ 12's stable_sort. GCC still reports our own deprecated calls.
set(atomicheck_quiet_stable_sort $<$<CXX_COMPILER_ID:Clang,IntelLLVM>:-Wno-deprecated-declarations>)
if(PROJECT_IS_TOP_LEVEL)
  add_compile_options(-Wall -Wextra -Wshadow)
  enable_testing()
endif()

include(cmake/NvccWrapper.cmake)
include(cmake/Libraries.cmake)
if(NOT ATOMICHECK_GATE_ONLY)
  include(cmake/Kokkos.cmake)
  include(core/suite/AddChecks.cmake)
endif()

add_subdirectory(core)
if(NOT ATOMICHECK_GATE_ONLY)
  add_subdirectory(race)
endif()
if(ATOMICHECK_PROGRAMS)
  add_subdirectory(gate)
  add_subdirectory(scan)
endif()
if(ATOMICHECK_PROGRAMS AND NOT ATOMICHECK_GATE_ONLY)
  _atomicheck_add_backend(atomicheck)
  add_subdirectory(unit_test)
  if(ATOMICHECK_BENCHMARKS)
    add_subdirectory(perf_test)
  endif()
  if(ATOMICHECK_MPI)
    add_subdirectory(mpi)
  endif()
endif()
if(ATOMICHECK_INSTALL)
  include(cmake/Install.cmake)
endif()
