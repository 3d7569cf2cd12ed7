add_executable(atomicheck-planted planted/main.cpp planted/plantings.cpp)
target_link_libraries(atomicheck-planted PRIVATE atomicheck_gtest_adapter atomicheck_backend atomicheck_configuration)
foreach(share RANGE 2)
  _atomicheck_add_kernels(atomicheck_planted_${share} planted/types.cpp
    FOR atomicheck-planted DEFINE ATOMICHECK_SHARE=${share})
endforeach()
_atomicheck_add_kernels(atomicheck_planted_ordering planted/ordering.cpp FOR atomicheck-planted)

add_library(atomicheck_test_programs STATIC program.cpp)
target_include_directories(atomicheck_test_programs PUBLIC .)
target_link_libraries(atomicheck_test_programs PUBLIC nlohmann_json::nlohmann_json GTest::gmock)

list(GET atomicheck_spaces 0 default_space)
add_executable(atomicheck-self-tests
  bench_test.cpp codegen_test.cpp command_line_test.cpp gate_files_test.cpp gate_test.cpp
  known_defects_test.cpp litmus_test.cpp model_test.cpp
  oracle_test.cpp ranks_test.cpp supervisor_test.cpp values_test.cpp verdict_test.cpp)
target_compile_definitions(atomicheck-self-tests PRIVATE ATOMICHECK_DEFAULT_SPACE="${default_space}")
target_link_libraries(atomicheck-self-tests PRIVATE
  atomicheck_codegen_rules atomicheck_gate atomicheck_test_programs GTest::gmock_main)
_atomicheck_add_kernels(atomicheck_samples sample_targets.cpp FOR atomicheck-self-tests)
add_dependencies(atomicheck-self-tests atomicheck atomicheck-gate atomicheck-planted)

# Its fault is desul's caller scope, which does not compile on HIP.
if(NOT Kokkos_ENABLE_HIP)
  add_executable(atomicheck-planted-patterns)
  target_link_libraries(atomicheck-planted-patterns PRIVATE
    atomicheck_gtest_adapter atomicheck_backend atomicheck_configuration)
  _atomicheck_add_kernels(atomicheck_planted_patterns planted/patterns.cpp FOR atomicheck-planted-patterns)
  add_dependencies(atomicheck-self-tests atomicheck-planted-patterns)
endif()

set(suites Codegen CommandLine Gate GateFiles KnownDefects Litmus Measurements Model Oracles ValueBatches Verdict)
set(parallel_suites PlantedFaults Supervisor)
# A suite that no list names would never run. Bench and Ranks are registered beside what they test.
string(JOIN ".*:" named_suites ${suites} ${parallel_suites} Bench Ranks)
add_test(NAME self.no_suite_is_forgotten COMMAND atomicheck-self-tests --gtest_filter=-${named_suites}.*)
set_tests_properties(self.no_suite_is_forgotten PROPERTIES LABELS self PASS_REGULAR_EXPRESSION "Running 0 tests")
if(NOT default_space STREQUAL "serial")
  list(APPEND suites ${parallel_suites})
endif()
foreach(suite IN LISTS suites)
  add_test(NAME self.${suite} COMMAND atomicheck-self-tests --gtest_filter=${suite}.*)
  set_tests_properties(self.${suite} PROPERTIES
    LABELS self RUN_SERIAL ON FAIL_REGULAR_EXPRESSION "Running 0 tests")
endforeach()

add_executable(atomicheck-user-type-tests)
_atomicheck_add_kernels(atomicheck_user_types user_type_test.cpp FOR atomicheck-user-type-tests)
target_link_libraries(atomicheck_user_types PUBLIC atomicheck::core atomicheck_test_programs)
add_test(NAME self.UserType COMMAND atomicheck-user-type-tests)
set_tests_properties(self.UserType PROPERTIES LABELS self RUN_SERIAL ON)

add_library(atomicheck_refused_type OBJECT EXCLUDE_FROM_ALL refused_type.cpp)
target_link_libraries(atomicheck_refused_type PRIVATE atomicheck::core)
add_compile_test(refused_type atomicheck_refused_type
  PASS_REGULAR_EXPRESSION "atomicheck: atomics copy a value's bytes" FAIL_REGULAR_EXPRESSION "error.*error:.*desul")
target_compile_definitions(atomicheck_refused_type PRIVATE ATOMICHECK_REFUSED)
set_target_properties(atomicheck_refused_type PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

# So that the example is held to this project's warnings too.
_atomicheck_add_kernels(atomicheck_example ${PROJECT_SOURCE_DIR}/example/own_types.cpp)
target_link_libraries(atomicheck_example PRIVATE atomicheck::core)

if(PROJECT_IS_TOP_LEVEL AND ATOMICHECK_INSTALL)
  foreach(way archive git)
    add_test(NAME downstream.${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/downstream.sh ${way}
      ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR}
      -G ${CMAKE_GENERATOR} -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DKokkos_DIR=${Kokkos_DIR})
    set_tests_properties(downstream.${way} PROPERTIES LABELS downstream RUN_SERIAL ON)
  endforeach()
endif()
