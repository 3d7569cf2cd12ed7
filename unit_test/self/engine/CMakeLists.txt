# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
set(launching litmus_kernel_test.cpp verifier_test.cpp)
add_self_program(atomicheck-engine-tests EXCEPT ${launching}
  LIBRARIES atomicheck_call_sites atomicheck_calls atomicheck_codegen)
target_compile_options(atomicheck-engine-tests PRIVATE ${atomicheck_quick_to_compile})
_atomicheck_add_kernels(atomicheck_samples sample_targets.cpp FOR atomicheck-engine-tests)
add_self_suites(atomicheck-engine-tests)

# Those that launch kernels.
add_executable(atomicheck-kernel-tests)
_atomicheck_add_kernels(atomicheck_kernel_tests ${launching} FOR atomicheck-kernel-tests)
target_link_libraries(atomicheck_kernel_tests PUBLIC atomicheck_calls GTest::gtest)
target_compile_options(atomicheck_kernel_tests PRIVATE -O0)
add_self_suites(atomicheck-kernel-tests OF atomicheck_kernel_tests)
