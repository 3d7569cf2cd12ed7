# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
add_self_program(atomicheck-scan-tests LIBRARIES atomicheck_test_programs)
target_compile_definitions(atomicheck-scan-tests PRIVATE
  ATOMICHECK_COMPILER="${CMAKE_CXX_COMPILER}" ATOMICHECK_RECORDED="${CMAKE_CURRENT_SOURCE_DIR}/recorded")
add_dependencies(atomicheck-scan-tests atomicheck-scan atomicheck-gate)

# The lane `scan` compiles the sample for other targets, and gives those files to the suite ScanSample.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" OR NOT default_space STREQUAL "openmp" OR CMAKE_CXX_FLAGS MATCHES "sanitize|-m32")
  return()
endif()
add_executable(atomicheck-scan-sample)
_atomicheck_add_kernels(atomicheck_scan_sample sample.cpp FOR atomicheck-scan-sample)
target_compile_options(atomicheck_scan_sample PRIVATE -O2 -g1)
add_dependencies(atomicheck-scan-tests atomicheck-scan-sample)
add_self_suites(atomicheck-scan-tests)
