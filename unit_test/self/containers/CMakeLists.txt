# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
add_executable(atomicheck-container-tests models_test.cpp)
target_link_libraries(atomicheck-container-tests PRIVATE atomicheck_containers GTest::gmock_main)
target_compile_options(atomicheck-container-tests PRIVATE ${atomicheck_quick_to_compile})
add_self_suites(atomicheck-container-tests SUITES ContainerSequences ContainerAcquisitions)
