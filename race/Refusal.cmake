# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Sets `refusal` to why this build of atomicheck has no race checker, and to what to do about it.
string(TOUPPER "${CMAKE_BUILD_TYPE}" build_type)
get_directory_property(options COMPILE_OPTIONS)
set(refusal "")
if(NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  set(refusal "it needs 64 bits. Check a 64-bit build of the same sources.")
elseif(NOT CMAKE_CXX_COMPILER_ID MATCHES "^(GNU|Clang|IntelLLVM)$" OR "HIP" IN_LIST Kokkos_DEVICES)
  set(refusal "it runs on the host. Build atomicheck and the application with g++ or Clang, against a Kokkos that has only OpenMP, Threads or Serial.")
elseif("${CMAKE_CXX_FLAGS} ${CMAKE_CXX_FLAGS_${build_type}} ${options}" MATCHES "-fsanitize=[a-z,]*(address|thread|memory|leak)")
  set(refusal "it cannot share a program with another sanitizer. Remove ${CMAKE_MATCH_0}, and give each a build of its own.")
elseif(NOT tomlplusplus_FOUND)
  set(refusal "it needs toml++ ${tomlplusplus_MINIMUM} or later. Add its folder to CMAKE_PREFIX_PATH.")
endif()
