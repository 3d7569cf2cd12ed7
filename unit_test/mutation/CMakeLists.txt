# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# The programs of the lane `mutation`. lane.py writes the two copies of Kokkos's headers.

target_include_directories(atomicheck_host_probes SYSTEM BEFORE PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/one_mutant)

include_directories(SYSTEM BEFORE ${CMAKE_CURRENT_BINARY_DIR}/schema)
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

# Those of Kokkos's tests that are about the headers of scope.py. Each folder is compiled as one file.
set(core/unit_test Atomics AtomicOperations_* AtomicViews MDSpanAtomicAccessor ConcurrentBitset MemoryPool UniqueToken)
set(containers/unit_tests Bitset ScatterView UnorderedMap WithoutInitializing)
set(algorithms/unit_tests BinSort? Random)
set(sources ${ATOMICHECK_KOKKOS_TESTS}/core/unit_test/UnitTestMainInit.cpp)
foreach(folder core/unit_test containers/unit_tests algorithms/unit_tests)
  list(TRANSFORM ${folder} REPLACE ".+" "${ATOMICHECK_KOKKOS_TESTS}/${folder}/Test\\0.hpp" OUTPUT_VARIABLE patterns)
  file(GLOB tests ${patterns})
  list(TRANSFORM tests REPLACE ".+" "#include \"\\0\"\n")
  string(JOIN "" text "#include <Kokkos_Core.hpp>\n#include <TestOpenMP_Category.hpp>\n" ${tests})
  file(CONFIGURE OUTPUT ${folder}.cpp CONTENT "@text@" @ONLY)
  list(APPEND sources ${CMAKE_CURRENT_BINARY_DIR}/${folder}.cpp)
endforeach()
add_executable(kokkos-tests ${sources})
set_target_properties(kokkos-tests PROPERTIES UNITY_BUILD OFF)
target_include_directories(kokkos-tests PRIVATE
  ${ATOMICHECK_KOKKOS_TESTS}/core/unit_test ${ATOMICHECK_KOKKOS_TESTS}/core/unit_test/category_files)
target_link_libraries(kokkos-tests PRIVATE Kokkos::kokkos GTest::gtest atomicheck_mutation_switch)
