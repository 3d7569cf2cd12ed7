# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
add_executable(atomicheck-race-drawn run_drawn.cpp)
target_link_libraries(atomicheck-race-drawn PRIVATE atomicheck::race_check atomicheck_headers Kokkos::kokkos)
target_compile_options(atomicheck-race-drawn PRIVATE -fno-strict-aliasing)

add_self_program(atomicheck-race-model-tests LIBRARIES atomicheck_test_programs)
add_dependencies(atomicheck-race-model-tests atomicheck-race-drawn)
add_self_suites(atomicheck-race-model-tests)
