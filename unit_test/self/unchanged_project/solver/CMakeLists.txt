# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Kokkos comes through another package, whose targets only this folder can see.
find_package(Particles REQUIRED PATHS ${CMAKE_CURRENT_SOURCE_DIR}/cmake)
add_library(solver STATIC solver.cpp)
target_link_libraries(solver PRIVATE Particles::core tally)
