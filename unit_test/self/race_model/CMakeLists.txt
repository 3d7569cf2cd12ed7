# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
add_executable(atomicheck-race-drawn run_drawn.cpp)
target_link_libraries(atomicheck-race-drawn PRIVATE atomicheck::race_check atomicheck_headers Kokkos::kokkos)
target_compile_options(atomicheck-race-drawn PRIVATE -fno-strict-aliasing)

add_executable(atomicheck-race-model-tests model_test.cpp)
target_link_libraries(atomicheck-race-model-tests PRIVATE atomicheck_test_programs GTest::gtest_main)
add_dependencies(atomicheck-race-model-tests atomicheck-race-drawn)
add_self_suites(atomicheck-race-model-tests SUITES RaceModel)
