# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# The sources of the family `containers` that include Kokkos.
set(container_sources atomic_views.cpp checks.cpp keyed_reductions.cpp scatter_views.cpp)
list(TRANSFORM container_sources PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
