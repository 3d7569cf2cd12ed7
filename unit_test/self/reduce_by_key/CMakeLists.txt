# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# What the suite's own checks of reduce_by_key and Scatter leave out: errors, large sizes, and special values.
add_executable(atomicheck-reduce-tests)
_atomicheck_add_kernels(atomicheck_reduce_tests
  ../kokkos_main.cpp interface_test.cpp key_range_test.cpp reproducible_test.cpp workspace_test.cpp
  scatter_test.cpp reproducible_scatter_test.cpp FOR atomicheck-reduce-tests DEFINE NDEBUG)
target_link_libraries(atomicheck_reduce_tests PUBLIC GTest::gmock)
if(Kokkos_ENABLE_CUDA)
  target_sources(atomicheck_reduce_tests PRIVATE cuda_test.cpp)
endif()
if(Kokkos_ENABLE_CUDA_RELOCATABLE_DEVICE_CODE)
  _atomicheck_add_kernels(atomicheck_reduce_tests_other_file other_file.cpp FOR atomicheck-reduce-tests)
endif()
add_self_suites(atomicheck-reduce-tests OF atomicheck_reduce_tests)
# Two threads get whole copies of the cells, and only more get pages.
add_self_test(Scatter.on_six_threads COMMAND atomicheck-reduce-tests --gtest_filter=*Scatter.*
  PROPERTIES RUN_SERIAL ON ENVIRONMENT "KOKKOS_NUM_THREADS=6\;OMP_WAIT_POLICY=passive")

# A program of its own, or the linker could take the same functions from a file without these flags.
add_executable(atomicheck-reduce-fast-math-tests)
_atomicheck_add_kernels(atomicheck_reduce_fast_math_tests ../kokkos_main.cpp fast_math_test.cpp
  FOR atomicheck-reduce-fast-math-tests DEFINE ATOMICHECK_CHECK_KEYS=0)
target_link_libraries(atomicheck_reduce_fast_math_tests PUBLIC GTest::gmock)
target_compile_options(atomicheck_reduce_fast_math_tests PRIVATE -O2 -ffast-math
  $<$<STREQUAL:${Kokkos_CXX_COMPILER_ID},NVIDIA>:--use_fast_math>
  $<$<CXX_COMPILER_ID:Clang,IntelLLVM>:-Wno-unknown-warning-option -Wno-nan-infinity-disabled>)
add_self_suites(atomicheck-reduce-fast-math-tests OF atomicheck_reduce_fast_math_tests)
