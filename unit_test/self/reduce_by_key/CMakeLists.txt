# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# What the suite's own checks of reduce_by_key leave out: errors, large sizes, and special values.
add_executable(atomicheck-reduce-tests)
_atomicheck_add_kernels(atomicheck_reduce_tests interface_test.cpp reproducible_test.cpp
  FOR atomicheck-reduce-tests DEFINE ATOMICHECK_CHECK_KEYS=1)
target_link_libraries(atomicheck_reduce_tests PUBLIC GTest::gmock)
add_self_suites(atomicheck-reduce-tests SUITES ReduceByKey ReproducibleSum)
