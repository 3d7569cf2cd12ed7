# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# The programs of the lane `mutation`. lane.py writes the two copies of Kokkos's headers.

target_include_directories(atomicheck_host_probes SYSTEM BEFORE PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/one_mutant)

include_directories(BEFORE SYSTEM ${CMAKE_CURRENT_BINARY_DIR}/schema)
add_compile_options(-Og -w -include ${CMAKE_CURRENT_SOURCE_DIR}/switch.hpp)

add_library(atomicheck_mutation_switch OBJECT switch.cpp)
target_link_libraries(atomicheck_mutation_switch PRIVATE atomicheck_headers)

_atomicheck_add_runtime(atomicheck-mutants)
_atomicheck_add_suite(atomicheck-mutants main.cpp)
target_link_libraries(atomicheck-mutants PRIVATE atomicheck_mutation_switch atomicheck_own_checks)

set(ATOMICHECK_KOKKOS_TESTS "" CACHE PATH "A source tree of Kokkos, whose tests run on the mutants too")
if(NOT ATOMICHECK_KOKKOS_TESTS)
  return()
endif()

# add_kokkos_tests(NAME FOLDER TESTS...): they are compiled as one file, which parses Kokkos once.
function(add_kokkos_tests name folder)
  list(TRANSFORM ARGN REPLACE ".+" "${ATOMICHECK_KOKKOS_TESTS}/${folder}/Test\\0.hpp" OUTPUT_VARIABLE patterns)
  file(GLOB tests ${patterns})
  list(TRANSFORM tests REPLACE ".+" "#include \"\\0\"\n")
  string(JOIN "" text "#include <Kokkos_Core.hpp>\n#include <TestOpenMP_Category.hpp>\n" ${tests})
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "@text@" @ONLY)
  target_sources(kokkos-tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
endfunction()

# Those that are about the headers of scope.py.
add_executable(kokkos-tests ${ATOMICHECK_KOKKOS_TESTS}/core/unit_test/UnitTestMainInit.cpp)
add_kokkos_tests(core/unit_test core/unit_test
  Atomics AtomicOperations_* AtomicViews MDSpanAtomicAccessor ConcurrentBitset MemoryPool UniqueToken)
add_kokkos_tests(containers containers/unit_tests Bitset ScatterView UnorderedMap)
add_kokkos_tests(without_initializing containers/unit_tests WithoutInitializing)
add_kokkos_tests(algorithms algorithms/unit_tests BinSort? Random)
set_property(SOURCE ${CMAKE_CURRENT_BINARY_DIR}/algorithms.cpp PROPERTY INCLUDE_DIRECTORIES ${ATOMICHECK_KOKKOS_TESTS}/algorithms/unit_tests)
# Several tests include this one, which has no guard.
file(CONFIGURE OUTPUT once/TestAtomicOperations.hpp CONTENT "#pragma once\n#include_next <TestAtomicOperations.hpp>\n")
set_target_properties(kokkos-tests PROPERTIES UNITY_BUILD OFF)
target_include_directories(kokkos-tests PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/once
  ${ATOMICHECK_KOKKOS_TESTS}/core/unit_test ${ATOMICHECK_KOKKOS_TESTS}/core/unit_test/category_files)
target_link_libraries(kokkos-tests PRIVATE Kokkos::kokkos GTest::gtest atomicheck_mutation_switch)
