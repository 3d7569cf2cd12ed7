# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
add_executable(atomicheck-check-kernel-tests)
_atomicheck_add_kernels(atomicheck_user_kernels application_kernels_test.cpp check_kernel_test.cpp
  FOR atomicheck-check-kernel-tests)
# Line tables alone, for the source lines in the reports. icpx warns that its device code gets none.
target_compile_options(atomicheck_user_kernels PRIVATE
  $<IF:$<STREQUAL:${Kokkos_CXX_COMPILER_ID},NVIDIA>,-g,-g1> $<$<CXX_COMPILER_ID:IntelLLVM>:-Wno-option-ignored>)
# The library that starts programs would turn the optimiser off, and it shapes what a trace sees.
target_link_libraries(atomicheck_user_kernels PUBLIC atomicheck::core GTest::gmock nlohmann_json::nlohmann_json)
target_link_libraries(atomicheck-check-kernel-tests PRIVATE atomicheck_test_programs)
add_dependencies(atomicheck-check-kernel-tests atomicheck-gate)
add_test(NAME self.CheckKernel COMMAND atomicheck-check-kernel-tests)
set_tests_properties(self.CheckKernel PROPERTIES LABELS self RUN_SERIAL ON ${two_threads})
