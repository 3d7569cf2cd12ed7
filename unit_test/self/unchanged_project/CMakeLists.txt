# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# A project that knows nothing of atomicheck, for race_builds.sh.
cmake_minimum_required(VERSION 3.17)
project(unchanged LANGUAGES CXX)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION ON)

# Has no Kokkos, but kernels call it.
add_library(tally SHARED tally.cpp)
set_target_properties(tally PROPERTIES CXX_STANDARD 11)

add_library(version STATIC version.cpp)
add_executable(print_version print_version.cpp)
target_link_libraries(print_version PRIVATE version)

add_library(tool MODULE tool.cpp)

add_subdirectory(solver)
add_executable(program main.cpp)
target_link_libraries(program solver version)
target_precompile_headers(program PRIVATE <cstdio>)
install(TARGETS program)
