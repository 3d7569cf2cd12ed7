# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# As the compiler, or behind one of MPI's, nvcc_wrapper would give every source to nvcc, which
# refuses fmt and parts of C++20. So the sources without Kokkos go to its host compiler.
execute_process(COMMAND ${CMAKE_CXX_COMPILER} --nvcc-wrapper-show -c any.cpp OUTPUT_VARIABLE shown ERROR_QUIET)
set(atomicheck_host_compiler ${CMAKE_CXX_COMPILER})
if(shown MATCHES "-ccbin ([^ \n]+)")
  set(atomicheck_host_compiler ${CMAKE_MATCH_1})
  list(PREPEND CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_CURRENT_LIST_DIR}/nvcc-wrapper-launcher ${CMAKE_CXX_COMPILER})
endif()
