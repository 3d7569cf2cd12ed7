# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
add_executable(atomicheck-engine-tests
  codegen_test.cpp evidence_test.cpp herd_test.cpp instructions_test.cpp litmus_test.cpp merged_updates_test.cpp model_test.cpp
  oracle_test.cpp promises_test.cpp values_test.cpp)
target_link_libraries(atomicheck-engine-tests PRIVATE atomicheck_call_sites atomicheck_calls atomicheck_codegen GTest::gmock_main)
target_compile_options(atomicheck-engine-tests PRIVATE ${atomicheck_quick_to_compile})
_atomicheck_add_kernels(atomicheck_samples sample_targets.cpp FOR atomicheck-engine-tests)
add_self_suites(atomicheck-engine-tests
  SUITES Codegen Evidence Herd HerdAnswer Instructions Litmus MergedUpdates Model Oracles Promises RaceEvidence ValueBatches)

# Those that launch kernels.
add_executable(atomicheck-kernel-tests)
_atomicheck_add_kernels(atomicheck_kernel_tests litmus_kernel_test.cpp verifier_test.cpp FOR atomicheck-kernel-tests)
target_link_libraries(atomicheck_kernel_tests PUBLIC atomicheck_calls GTest::gtest)
target_compile_options(atomicheck_kernel_tests PRIVATE -O0)
add_self_suites(atomicheck-kernel-tests SUITES LitmusKernel Verifiers)
