# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
add_executable(atomicheck-collide-tests)
_atomicheck_add_kernels(atomicheck_collided_kernels collide_test.cpp ../kokkos_main.cpp FOR atomicheck-collide-tests)
target_link_libraries(atomicheck_collided_kernels PUBLIC atomicheck::core GTest::gmock)
add_self_test(CheckKernel.collide COMMAND atomicheck-collide-tests PROPERTIES RUN_SERIAL ON ${two_threads})

if(NOT atomicheck_can_check_races)
  return()
endif()
add_executable(atomicheck-exact-tests)
_atomicheck_add_kernels(atomicheck_exact_kernels exact_test.cpp ../kokkos_main.cpp FOR atomicheck-exact-tests)
target_link_libraries(atomicheck_exact_kernels
  PUBLIC atomicheck::core atomicheck::race_check GTest::gmock nlohmann_json::nlohmann_json)
target_link_libraries(atomicheck-exact-tests PRIVATE atomicheck_test_programs)
add_dependencies(atomicheck-exact-tests atomicheck-gate)
add_self_test(CheckKernel.exact COMMAND atomicheck-exact-tests --kokkos-num-threads=1)
