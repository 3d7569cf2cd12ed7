# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
set(_atomicheck_kernels_target atomicheck_self_test_kernels)

# What links this only starts programs and reads their output, and is not worth optimising.
add_library(atomicheck_test_programs STATIC program.cpp)
target_link_libraries(atomicheck_test_programs
  PUBLIC atomicheck_headers nlohmann_json::nlohmann_json GTest::gmock)
if(NOT Kokkos_ENABLE_SYCL)  # its CPU device crashes in a lock-based atomic that is not optimised
  target_compile_options(atomicheck_test_programs PUBLIC -O0)
endif()
list(GET atomicheck_spaces 0 default_space)
target_compile_definitions(atomicheck_test_programs PUBLIC ATOMICHECK_DEFAULT_SPACE="${default_space}")

# add_self_suites(PROGRAM SUITES suites... [ELSEWHERE suites...])
# One test for each GoogleTest suite, and one that fails if the program has a suite that is not named.
function(add_self_suites program)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SUITES;ELSEWHERE")
  foreach(suite IN LISTS arg_SUITES)
    add_test(NAME self.${suite} COMMAND ${program} --gtest_filter=${suite}.*)
    set_tests_properties(self.${suite} PROPERTIES
      LABELS self RUN_SERIAL ON FAIL_REGULAR_EXPRESSION "Running 0 tests")
  endforeach()
  string(JOIN ".*:" named ${arg_SUITES} ${arg_ELSEWHERE})
  add_test(NAME self.${program}.has_no_other_suite COMMAND ${program} --gtest_filter=-${named}.*)
  set_tests_properties(self.${program}.has_no_other_suite PROPERTIES
    LABELS self PASS_REGULAR_EXPRESSION "Running 0 tests")
endfunction()

# Without hwloc, Kokkos's Threads would start one thread in the tests that start Kokkos themselves.
if(Kokkos_ENABLE_THREADS)
  set(two_threads ENVIRONMENT KOKKOS_NUM_THREADS=2)
endif()

add_subdirectory(containers)
add_subdirectory(causes)
add_subdirectory(engine)
add_subdirectory(gate)
add_subdirectory(kernels)
add_subdirectory(planted)
add_subdirectory(programs)
if(atomicheck_can_check_races)
  add_subdirectory(race_model)
endif()
add_subdirectory(race)
add_subdirectory(reduce_by_key)
add_subdirectory(scan)

add_library(atomicheck_refused_type OBJECT EXCLUDE_FROM_ALL refused_type.cpp)
target_link_libraries(atomicheck_refused_type PRIVATE atomicheck::core)
add_compile_test(refused_type atomicheck_refused_type
  PASS_REGULAR_EXPRESSION "atomicheck: atomics copy a value's bytes" FAIL_REGULAR_EXPRESSION "error.*error:.*desul")
target_compile_definitions(atomicheck_refused_type PRIVATE ATOMICHECK_REFUSED)
set_target_properties(atomicheck_refused_type PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# So that the example is held to this project's warnings too.
_atomicheck_add_kernels(atomicheck_example ${PROJECT_SOURCE_DIR}/example/own_types.cpp
  ${PROJECT_SOURCE_DIR}/example/own_kernel.cpp ${PROJECT_SOURCE_DIR}/example/own_reduction.cpp)
set_target_properties(atomicheck_example PROPERTIES UNITY_BUILD OFF)
target_link_libraries(atomicheck_example PRIVATE atomicheck::core)

add_test(NAME self.setup COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/setup.sh ${PROJECT_SOURCE_DIR} ${CMAKE_COMMAND})
add_test(NAME self.own_files COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/own_files.sh ${PROJECT_SOURCE_DIR} $<TARGET_FILE_DIR:atomicheck>)
add_test(NAME self.nvcc_wrapper COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/nvcc_wrapper.sh ${PROJECT_SOURCE_DIR}
  ${CMAKE_COMMAND} -G ${CMAKE_GENERATOR})
add_test(NAME self.parts COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/parts.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${CMAKE_COMMAND})
set_tests_properties(self.setup self.own_files self.nvcc_wrapper self.parts PROPERTIES LABELS self)

if(PROJECT_IS_TOP_LEVEL AND ATOMICHECK_INSTALL)
  foreach(way archive git)
    add_test(NAME downstream.${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/downstream.sh ${way}
      ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}
      -G ${CMAKE_GENERATOR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DKokkos_DIR=${Kokkos_DIR})
    set_tests_properties(downstream.${way} PROPERTIES LABELS downstream RUN_SERIAL ON)
  endforeach()
endif()
