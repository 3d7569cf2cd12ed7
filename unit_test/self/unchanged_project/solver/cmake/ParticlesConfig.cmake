# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
find_package(Kokkos REQUIRED)
add_library(Particles::core INTERFACE IMPORTED)
target_link_libraries(Particles::core INTERFACE Kokkos::kokkos)
