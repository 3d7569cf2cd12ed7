# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# A project of its own, which uses atomicheck in each way.
cmake_minimum_required(VERSION 3.22)
project(example LANGUAGES CXX)

set(ATOMICHECK_GIT_URL "" CACHE STRING "Fetch atomicheck from here, instead of finding an install")

find_package(Kokkos REQUIRED)
if(ATOMICHECK_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(atomicheck GIT_REPOSITORY ${ATOMICHECK_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(atomicheck)
else()
  find_package(atomicheck 0.3 REQUIRED)
endif()

enable_testing()

# Our own types.
add_executable(own_types own_types.cpp)
target_link_libraries(own_types PRIVATE atomicheck::core)
add_test(NAME own_types COMMAND own_types)

# Our own kernel. With debug information, a fault names its source line.
add_executable(own_kernel own_kernel.cpp)
target_compile_options(own_kernel PRIVATE -g)
target_link_libraries(own_kernel PRIVATE atomicheck::core)
add_test(NAME own_kernel COMMAND own_kernel)

# The race checker runs on the host, and finds the races of a GPU there.
if(CMAKE_SIZEOF_VOID_P EQUAL 8 AND NOT Kokkos_DEVICES MATCHES "CUDA|HIP|SYCL|HPX|OPENACC|OPENMPTARGET")
  target_link_libraries(own_kernel PRIVATE atomicheck::race_check)

  # A whole application, which knows nothing of atomicheck. It has a race, so it ends with code 66.
  add_executable(application application.cpp)
  target_link_libraries(application PRIVATE Kokkos::kokkos atomicheck::race_check)
endif()

# Our own sums, faster than with atomics and with the same bits on every run.
add_executable(own_reduction own_reduction.cpp)
target_link_libraries(own_reduction PRIVATE atomicheck::reduce_by_key)
add_test(NAME own_reduction COMMAND own_reduction)

# The same from inside our own kernel.
add_executable(own_scatter own_scatter.cpp)
target_link_libraries(own_scatter PRIVATE atomicheck::scatter)
add_test(NAME own_scatter COMMAND own_scatter)

# Kokkos's atomics on the built-in types that we use, compiled with our flags.
atomicheck_add_checks(kokkos_atomics TYPES double complex_double TIER smoke)
