# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
add_executable(atomicheck-program-tests
  bench_test.cpp command_line_test.cpp cores_test.cpp launchers_test.cpp machine_test.cpp
  outputs_test.cpp ranks_test.cpp retry_test.cpp supervisor_test.cpp timeout_test.cpp verdict_test.cpp)
target_compile_definitions(atomicheck-program-tests PRIVATE
  ATOMICHECK_SHORT_TYPE_LIST=$<BOOL:${ATOMICHECK_SHORT_TYPE_LIST}>)
target_link_libraries(atomicheck-program-tests PRIVATE
  atomicheck_reader atomicheck_runner atomicheck_test_programs GTest::gmock_main)
add_dependencies(atomicheck-program-tests atomicheck atomicheck-gate atomicheck-planted)

set(parallel_suites Supervisor)
if(NOT default_space STREQUAL "serial")
  set(suites ${parallel_suites})
endif()
# Bench and Ranks are registered beside what they test.
add_self_suites(atomicheck-program-tests
  SUITES CommandLine Cores Launchers Machine Measurements OpenMpMachine Outputs Retry Timeout Verdict ${suites}
  ELSEWHERE ${parallel_suites} Bench Ranks)

add_executable(atomicheck-user-type-tests)
# own_function_test.cpp declares a function before atomicheck's headers, so a unity build needs it first.
_atomicheck_add_kernels(atomicheck_user_types own_function_test.cpp type_defects_test.cpp user_type_test.cpp
  FOR atomicheck-user-type-tests)
target_link_libraries(atomicheck_user_types PUBLIC atomicheck::core atomicheck_defects atomicheck_output atomicheck_test_programs)
add_dependencies(atomicheck-user-type-tests atomicheck-gate)
add_test(NAME self.UserType COMMAND atomicheck-user-type-tests)
set_tests_properties(self.UserType PROPERTIES LABELS self RUN_SERIAL ON ${two_threads})
