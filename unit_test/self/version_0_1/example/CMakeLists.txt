# A project of its own, which uses atomicheck in both ways.
cmake_minimum_required(VERSION 3.22)
project(example LANGUAGES CXX)

set(ATOMICHECK_GIT_URL "" CACHE STRING "Fetch atomicheck from here, instead of finding an install")

find_package(Kokkos REQUIRED)
if(ATOMICHECK_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(atomicheck GIT_REPOSITORY ${ATOMICHECK_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(atomicheck)
else()
  find_package(atomicheck REQUIRED)
endif()

enable_testing()

# Our own types.
add_executable(own_types own_types.cpp)
target_link_libraries(own_types PRIVATE atomicheck::core)
add_test(NAME own_types COMMAND own_types)

# Kokkos's atomics on the built-in types that we use, compiled with our flags.
atomicheck_add_checks(kokkos_atomics TYPES double complex_double TIER smoke)
