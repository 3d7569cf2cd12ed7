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

# add_self_test(NAME COMMAND command... [PROPERTIES properties...])
function(add_self_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "COMMAND;PROPERTIES")
  add_test(NAME self.${name} COMMAND ${arg_COMMAND})
  set_tests_properties(self.${name} PROPERTIES LABELS self ${arg_PROPERTIES})
endfunction()

# add_self_program(PROGRAM [EXCEPT sources...] LIBRARIES libraries...): of the folder's *_test.cpp.
function(add_self_program program)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "EXCEPT;LIBRARIES")
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
  list(REMOVE_ITEM sources ${arg_EXCEPT})
  add_executable(${program} ${sources})
  target_link_libraries(${program} PRIVATE ${arg_LIBRARIES} GTest::gmock_main)
endfunction()

# add_self_suites(PROGRAM [OF target] [EXCEPT suites...])
# One test for each GoogleTest suite in the sources of the program, or of that part of it. Another
# fails if the program has a suite that was not seen here.
function(add_self_suites program)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" OF EXCEPT)
  if(NOT arg_OF)
    set(arg_OF ${program})
  endif()
  get_target_property(sources ${arg_OF} SOURCES)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${sources})
  set(suites ${arg_EXCEPT})
  foreach(source IN LISTS sources)
    file(STRINGS ${source} tests REGEX "^TEST(_F)?\\(")
    string(REGEX MATCHALL "TEST(_F)?\\([A-Za-z0-9]+" tests "${tests}")
    list(TRANSFORM tests REPLACE ".*\\(" "")
    list(APPEND suites ${tests})
  endforeach()
  list(REMOVE_DUPLICATES suites)
  list(JOIN suites ".*:" seen)
  add_self_test(${program}.has_no_other_suite COMMAND ${program} --gtest_filter=-${seen}.*
    PROPERTIES PASS_REGULAR_EXPRESSION "Running 0 tests")
  list(REMOVE_ITEM suites ${arg_EXCEPT})
  foreach(suite IN LISTS suites)
    add_self_test(${suite} COMMAND ${program} --gtest_filter=${suite}.*
      PROPERTIES RUN_SERIAL ON FAIL_REGULAR_EXPRESSION "Running 0 tests")
  endforeach()
endfunction()

# Without hwloc, Kokkos's Threads would start one thread in the tests that start Kokkos themselves.
if(Kokkos_ENABLE_THREADS)
  set(two_threads ENVIRONMENT KOKKOS_NUM_THREADS=2)
endif()

foreach(folder containers causes engine gate kernels planted programs reduce_by_key scan)
  add_subdirectory(${folder})
endforeach()
if(atomicheck_can_check_races)
  add_subdirectory(race)
  add_subdirectory(race_model)
endif()

add_library(atomicheck_refused_type OBJECT EXCLUDE_FROM_ALL refused_type.cpp)
target_link_libraries(atomicheck_refused_type PRIVATE atomicheck::core)
add_compile_test(refused_type atomicheck_refused_type
  PASS_REGULAR_EXPRESSION "atomicheck: atomics copy a value's bytes" FAIL_REGULAR_EXPRESSION "error.*error:.*desul")
target_compile_definitions(atomicheck_refused_type PRIVATE ATOMICHECK_REFUSED)
set_target_properties(atomicheck_refused_type PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# So that the example is held to this project's warnings too.
_atomicheck_add_kernels(atomicheck_example ${PROJECT_SOURCE_DIR}/example/own_types.cpp
  ${PROJECT_SOURCE_DIR}/example/own_kernel.cpp ${PROJECT_SOURCE_DIR}/example/own_reduction.cpp
  ${PROJECT_SOURCE_DIR}/example/own_scatter.cpp)
set_target_properties(atomicheck_example PROPERTIES UNITY_BUILD OFF)
target_link_libraries(atomicheck_example PRIVATE atomicheck::core)

add_self_test(setup COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/setup.sh ${CMAKE_COMMAND})
add_self_test(own_files COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/own_files.sh $<TARGET_FILE_DIR:atomicheck>)
add_self_test(nvcc_wrapper COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/nvcc_wrapper.sh ${CMAKE_COMMAND} -G ${CMAKE_GENERATOR})
add_self_test(parts COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/parts.sh ${PROJECT_BINARY_DIR} ${CMAKE_COMMAND})
find_program(ATOMICHECK_PYTHON python3)
if(ATOMICHECK_PYTHON AND NOT CMAKE_CROSSCOMPILING)
  add_self_test(mutation_generator COMMAND ${ATOMICHECK_PYTHON} -B ${PROJECT_SOURCE_DIR}/unit_test/mutation/generator_test.py)
endif()

if(PROJECT_IS_TOP_LEVEL AND ATOMICHECK_INSTALL)
  foreach(way archive git)
    add_test(NAME downstream.${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/downstream.sh ${way} ${PROJECT_BINARY_DIR}
      -G ${CMAKE_GENERATOR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DKokkos_DIR=${Kokkos_DIR})
    set_tests_properties(downstream.${way} PROPERTIES LABELS downstream RUN_SERIAL ON)
  endforeach()
  add_self_test(manual.links COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/links.sh)
  # The manual shows the output of such a build.
  if(default_space STREQUAL "openmp" AND atomicheck_can_check_races AND ATOMICHECK_BENCHMARKS AND
     NOT ATOMICHECK_SHORT_TYPE_LIST AND CMAKE_INSTALL_LIBDIR STREQUAL "lib" AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    add_self_test(manual.blocks COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual.sh ${PROJECT_BINARY_DIR} ${Kokkos_DIR}
      ${CMAKE_CXX_COMPILER} PROPERTIES RUN_SERIAL ON)
  endif()
endif()
