# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
add_executable(atomicheck-bench main.cpp)
target_link_libraries(atomicheck-bench PRIVATE atomicheck_bench atomicheck_runtime atomicheck_configuration)
_atomicheck_add_kernels(atomicheck_bench_streams disturbances.cpp streams.cpp FOR atomicheck-bench)
_atomicheck_add_kernels(atomicheck_bench_scatters scatters.cpp FOR atomicheck-bench)
if(ATOMICHECK_SHORT_TYPE_LIST)
  _atomicheck_add_shares(atomicheck-bench types.cpp 9 ATOMICHECK_TIMED=timed_short)
else()
  _atomicheck_add_shares(atomicheck-bench types.cpp 24 ATOMICHECK_TIMED=timed)
endif()

add_test(NAME perf.rows COMMAND atomicheck-bench --all --quick)
set_tests_properties(perf.rows PROPERTIES LABELS perf RUN_SERIAL ON)
if(ATOMICHECK_SELF_TESTS)
  add_dependencies(atomicheck-program-tests atomicheck-bench)
  target_sources(atomicheck-program-tests PRIVATE
    ${PROJECT_SOURCE_DIR}/unit_test/self/programs/recorder_test.cpp ${PROJECT_SOURCE_DIR}/unit_test/self/programs/timer_test.cpp)
  target_link_libraries(atomicheck-program-tests PRIVATE atomicheck_bench benchmark::benchmark)
  add_test(NAME self.Bench COMMAND atomicheck-program-tests --gtest_filter=Bench.*)
  set_tests_properties(self.Bench PROPERTIES
    LABELS "self;perf" RUN_SERIAL ON FAIL_REGULAR_EXPRESSION "Running 0 tests")
endif()

# Built on request, since nothing judges its times: see docs/figures.md.
if(atomicheck_can_check_races)
  add_executable(atomicheck-race-bench EXCLUDE_FROM_ALL race_check.cpp)
  add_executable(atomicheck-race-bench-checked EXCLUDE_FROM_ALL race_check.cpp)
  target_link_libraries(atomicheck-race-bench PRIVATE Kokkos::kokkos)
  target_link_libraries(atomicheck-race-bench-checked PRIVATE Kokkos::kokkos atomicheck::race_check)
  set_target_properties(atomicheck-race-bench atomicheck-race-bench-checked PROPERTIES UNITY_BUILD OFF)
  set_target_properties(atomicheck-race-bench-checked PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_dependencies(atomicheck-race-bench atomicheck-race-bench-checked)
endif()
