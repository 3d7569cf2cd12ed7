# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# The cases of barriers.cpp to instances.cpp also run on a GPU, for docs/figures.md. To repeat
# that, compile them with case.cpp, and run `timeout 12 ./cases lanes_add_to_one_cell broken 200`.
set(topics launches memory atomics containers barriers lanes team_size scratch fences waits)
if(default_space STREQUAL "openmp")
  list(APPEND topics instances openmp)
endif()
if(ATOMICHECK_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI QUIET COMPONENTS CXX)
endif()
if(MPI_FOUND)
  list(APPEND topics mpi)
  set(mpi MPI::MPI_CXX)
endif()

add_library(atomicheck_race_unchecked STATIC library.cpp)
target_link_libraries(atomicheck_race_unchecked PRIVATE Kokkos::kokkos)
target_compile_options(atomicheck_race_unchecked PRIVATE -O0)

list(TRANSFORM topics APPEND .cpp OUTPUT_VARIABLE sources)
add_executable(atomicheck-race-cases case.cpp process.cpp ${sources})
target_link_libraries(atomicheck-race-cases PRIVATE
  atomicheck::race_check atomicheck_race_unchecked atomicheck::scatter ${mpi})
# Each copy of an unrolled loop counts its own cells, and Clang unrolls others than g++.
target_compile_options(atomicheck-race-cases PRIVATE -fno-unroll-loops)
add_dependencies(atomicheck-race-cases atomicheck-gate)

foreach(topic IN LISTS topics)
  add_self_test(race.${topic} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cases.sh
    $<TARGET_FILE:atomicheck-race-cases> ${CMAKE_CURRENT_SOURCE_DIR}/${topic}.cpp
    PROPERTIES TIMEOUT 600)
endforeach()
add_self_test(race.process COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/process.sh
  $<TARGET_FILE:atomicheck-race-cases> $<TARGET_FILE:atomicheck-gate>
  PROPERTIES TIMEOUT 600)

add_executable(atomicheck-race-atomics atomic_costs.cpp)
target_link_libraries(atomicheck-race-atomics PRIVATE atomicheck::race_check atomicheck::scatter)
add_self_test(race.atomic_costs COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/atomic_costs.sh
  $<TARGET_FILE:atomicheck-race-atomics>)
