# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
add_library(atomicheck_bench_harness STATIC
  advice.cpp bench_file.cpp cases.cpp harness.cpp keys_file.cpp options.cpp program.cpp
  recommendation.cpp recorder.cpp reduce_cases.cpp timer.cpp)

target_compile_options(atomicheck_bench_harness PRIVATE ${atomicheck_quick_to_compile})
target_link_libraries(atomicheck_bench_harness
  PUBLIC atomicheck_runner PRIVATE benchmark::benchmark ${atomicheck_fmt} ${atomicheck_json})

add_executable(atomicheck-bench main.cpp)

target_link_libraries(atomicheck-bench PRIVATE atomicheck_bench_harness atomicheck_backend atomicheck_configuration)
_atomicheck_add_kernels(atomicheck_bench_streams meetings.cpp streams.cpp FOR atomicheck-bench)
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
    recorder.cpp ${PROJECT_SOURCE_DIR}/unit_test/self/programs/recorder_test.cpp)
  target_link_libraries(atomicheck-program-tests PRIVATE benchmark::benchmark)
  add_test(NAME self.Bench COMMAND atomicheck-program-tests --gtest_filter=Bench.*)
  set_tests_properties(self.Bench PROPERTIES
    LABELS "self;perf" RUN_SERIAL ON FAIL_REGULAR_EXPRESSION "Running 0 tests")
endif()

# Built on request, since nothing judges its times: see docs/race-check-figures.md.
if(atomicheck_can_check_races)
  add_executable(atomicheck-race-bench EXCLUDE_FROM_ALL race_check.cpp)
  add_executable(atomicheck-race-bench-checked EXCLUDE_FROM_ALL race_check.cpp)
  target_link_libraries(atomicheck-race-bench PRIVATE Kokkos::kokkos)
  target_link_libraries(atomicheck-race-bench-checked PRIVATE Kokkos::kokkos atomicheck::race_check)
  set_target_properties(atomicheck-race-bench atomicheck-race-bench-checked PROPERTIES UNITY_BUILD OFF)
  set_target_properties(atomicheck-race-bench-checked PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  add_dependencies(atomicheck-race-bench atomicheck-race-bench-checked)
endif()
