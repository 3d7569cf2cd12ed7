# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# The checks of this build's own host instructions, in `atomicheck`.

set(host_spaces ${atomicheck_spaces})
list(FILTER host_spaces INCLUDE REGEX "openmp|threads|hpx|serial")
list(GET host_spaces 0 host_space)

if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND CMAKE_SIZEOF_VOID_P EQUAL 8 AND
   CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|aarch64|ppc64le)$" AND
   CMAKE_CXX_COMPILER_ID MATCHES "^(GNU|Clang|IntelLLVM)$")
  # With -S the "objects" of this library are assembly, made with all of the user's flags. The rest
  # give each probe one optimised body with no instrumentation.
  set(flags -S -O2 -g0 -fPIE -fno-lto -fno-sanitize=all -fno-stack-protector)
  set(is_power $<STREQUAL:${CMAKE_SYSTEM_PROCESSOR},ppc64le>)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    list(APPEND flags -fno-ipa-icf -fno-reorder-blocks-and-partition $<${is_power}:-mregnames>)
  else()
    list(APPEND flags -Wno-unused-command-line-argument "SHELL:-mllvm -inline-threshold=10000"
         "$<${is_power}:SHELL:-mllvm -ppc-asm-full-reg-names>")
  endif()
  if(Kokkos_ENABLE_CUDA AND Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA")
    list(TRANSFORM flags REPLACE "^-S$" "SHELL:-Xcompiler -S")
    # Behind nvcc, the probes' attribute `flatten` leaves calls.
    list(APPEND flags -finline-limit=10000 --param=inline-unit-growth=1000)
  elseif(Kokkos_ENABLE_CUDA OR Kokkos_ENABLE_HIP)
    list(APPEND flags --cuda-host-only)
  endif()
  get_target_property(types atomicheck COMPILE_DEFINITIONS)
  list(FILTER types INCLUDE REGEX "^ATOMICHECK_TYPES=")
  set(_atomicheck_kernels_target atomicheck_self_test_kernels)
  _atomicheck_add_kernels(atomicheck_host_probes host_probes.cpp ordered_probes.cpp DEFINE ${types})
  target_compile_options(atomicheck_host_probes PRIVATE ${flags})
  set_target_properties(atomicheck_host_probes PROPERTIES UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
  set(probes atomicheck_host_probes)
  set(assembly $<TARGET_OBJECTS:atomicheck_host_probes>)
  add_test(NAME ${host_space}.codegen COMMAND
    ${launcher} ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:atomicheck> --filter ^${host_space}/codegen/)
  set_tests_properties(${host_space}.codegen PROPERTIES LABELS "${host_space};codegen")
endif()

add_custom_command(OUTPUT own_assembly.cpp
  COMMAND ${CMAKE_COMMAND} -DOUTPUT=own_assembly.cpp "-DASSEMBLY=${assembly}" -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${probes} ${assembly} VERBATIM)
add_library(atomicheck_own_assembly STATIC own_assembly.cpp)
target_link_libraries(atomicheck_own_assembly PRIVATE atomicheck_headers)
set_target_properties(atomicheck_own_assembly PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_library(atomicheck_own_checks STATIC own_checks.cpp)
target_compile_definitions(atomicheck_own_checks PRIVATE ATOMICHECK_HOST_SPACE="${host_space}")
target_compile_options(atomicheck_own_checks PRIVATE -O0)
target_link_libraries(atomicheck_own_checks PRIVATE atomicheck_codegen atomicheck_own_assembly)
target_link_libraries(atomicheck PRIVATE atomicheck_own_checks)
target_compile_definitions(atomicheck PRIVATE ATOMICHECK_OWN_INSTRUCTIONS)
