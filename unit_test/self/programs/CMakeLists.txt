# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# own_function_test.cpp declares a function before atomicheck's headers, so a unity build needs it first.
set(user_types own_function_test.cpp type_defects_test.cpp user_type_test.cpp)
add_self_program(atomicheck-program-tests EXCEPT ${user_types} recorder_test.cpp timer_test.cpp
  LIBRARIES atomicheck_reader atomicheck_runner atomicheck_test_programs)
target_compile_definitions(atomicheck-program-tests PRIVATE
  ATOMICHECK_SHORT_TYPE_LIST=$<BOOL:${ATOMICHECK_SHORT_TYPE_LIST}>)
add_dependencies(atomicheck-program-tests atomicheck atomicheck-gate atomicheck-planted)

# Bench and Ranks are registered beside what they test, and Supervisor needs threads.
if(default_space STREQUAL "serial")
  set(parallel_suites Supervisor)
endif()
add_self_suites(atomicheck-program-tests EXCEPT Bench Ranks ${parallel_suites})

add_executable(atomicheck-user-type-tests)
_atomicheck_add_kernels(atomicheck_user_types ${user_types} ../kokkos_main.cpp FOR atomicheck-user-type-tests)
target_link_libraries(atomicheck_user_types PUBLIC atomicheck::core atomicheck_defects atomicheck_output atomicheck_test_programs)
add_dependencies(atomicheck-user-type-tests atomicheck-gate)
add_self_test(UserType COMMAND atomicheck-user-type-tests PROPERTIES RUN_SERIAL ON ${two_threads})
