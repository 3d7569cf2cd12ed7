# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
# Never built. It tells clang-tidy and editors how to read the probes, without a compiler's own flags,
# and the source that only a GPU build has.
add_library(atomicheck_probe_sources OBJECT EXCLUDE_FROM_ALL host_probes.cpp litmus_probes.cpp ordered_probes.cpp
  ${PROJECT_SOURCE_DIR}/core/atomicheck/suite/libraries/device_library.cpp)
target_link_libraries(atomicheck_probe_sources PRIVATE atomicheck_headers Kokkos::kokkos)
target_compile_definitions(atomicheck_probe_sources PRIVATE ATOMICHECK_TYPES="/int/" ATOMICHECK_LIBRARY_LAUNCH=launch_in_a)
set_target_properties(atomicheck_probe_sources PROPERTIES UNITY_BUILD OFF)

include(Host.cmake)

function(add_codegen_program name architectures planted)
  add_executable(${name} ${ARGN} main.cpp)
  target_compile_options(${name} PRIVATE -O0)
  target_compile_definitions(${name} PRIVATE
    ATOMICHECK_ARCHITECTURES="${architectures}" ATOMICHECK_PLANTED=${planted})
  target_link_libraries(${name} PRIVATE atomicheck_codegen atomicheck_gtest_adapter atomicheck_configuration)
endfunction()

# The lanes arm64 and ppc64le build it, and give it their assembly.
add_codegen_program(atomicheck-cross-codegen "" false EXCLUDE_FROM_ALL)

# Clang's driver ignores -MD when it compiles for the device alone.
set(depfile_flags -Xclang -MT -Xclang assembly -Xclang -dependency-file -Xclang)
if(Kokkos_ENABLE_CUDA)
  set(space cuda)
  list(TRANSFORM Kokkos_CUDA_ARCHITECTURES PREPEND sm_ OUTPUT_VARIABLE own_architecture)
endif()
if(Kokkos_ENABLE_CUDA AND Kokkos_CXX_COMPILER_ID STREQUAL "NVIDIA")
  find_program(ATOMICHECK_NVCC nvcc HINTS ${CUDAToolkit_BIN_DIR} REQUIRED)
  set(compile ${ATOMICHECK_NVCC} -ccbin ${atomicheck_host_compiler} -forward-unknown-to-host-compiler
              -x cu -ptx -extended-lambda $<$<BOOL:${Kokkos_ENABLE_CUDA_RELOCATABLE_DEVICE_CODE}>:-rdc=true>)
  set(architecture_flag -arch)
  set(depfile_flags -MD -MF)
elseif(Kokkos_ENABLE_CUDA)
  set(compile ${CMAKE_CXX_COMPILER} -x cuda --cuda-device-only -S -Wno-unknown-cuda-version
              $<$<BOOL:${CUDAToolkit_BIN_DIR}>:--cuda-path=${CUDAToolkit_BIN_DIR}/..>
              $<$<BOOL:${Kokkos_ENABLE_CUDA_RELOCATABLE_DEVICE_CODE}>:-fgpu-rdc>)
  set(architecture_flag --cuda-gpu-arch)
elseif(Kokkos_ENABLE_HIP)
  set(space hip)
  set(own_architecture ${Kokkos_HIP_ARCHITECTURES})
  set(compile ${CMAKE_CXX_COMPILER} -x hip --cuda-device-only -S -Wno-unused-command-line-argument)
  set(architecture_flag --offload-arch)
else()
  return()
endif()

set(ATOMICHECK_CODEGEN_ARCHITECTURES "${own_architecture}" CACHE STRING
    "The GPU architectures whose instructions atomicheck-codegen reads")
if(NOT ATOMICHECK_CODEGEN_ARCHITECTURES)
  message(FATAL_ERROR "This Kokkos does not say which GPU it was built for, so its instructions cannot be "
                      "checked. Name it in ATOMICHECK_CODEGEN_ARCHITECTURES, such as sm_90 or gfx942.")
endif()
separate_arguments(flags NATIVE_COMMAND "${CMAKE_CXX_FLAGS} $<$<BOOL:${Kokkos_ENABLE_OPENMP}>:-fopenmp>")
foreach(architecture IN LISTS ATOMICHECK_CODEGEN_ARCHITECTURES)
  set(assembly ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/${architecture}.s)
  add_custom_command(OUTPUT ${assembly}
    COMMAND ${compile} ${architecture_flag}=${architecture} -std=c++20 ${flags} -O2
            "-I$<JOIN:$<TARGET_PROPERTY:atomicheck_headers,INTERFACE_INCLUDE_DIRECTORIES>,;-I>"
            "-I$<JOIN:$<TARGET_PROPERTY:Kokkos::kokkos,INTERFACE_INCLUDE_DIRECTORIES>,;-I>"
            ${depfile_flags} ${architecture}.d ${CMAKE_CURRENT_SOURCE_DIR}/probes.cpp -o ${assembly}
    DEPENDS probes.cpp DEPFILE ${architecture}.d COMMAND_EXPAND_LISTS VERBATIM)
  list(APPEND assemblies ${assembly})
endforeach()
add_custom_target(atomicheck_assemblies DEPENDS ${assemblies})

list(JOIN ATOMICHECK_CODEGEN_ARCHITECTURES " " architectures)
add_codegen_program(atomicheck-codegen "${architectures}" false)
add_dependencies(atomicheck-codegen atomicheck_assemblies)
add_test(NAME ${space}.codegen COMMAND atomicheck-codegen)
set_tests_properties(${space}.codegen PROPERTIES LABELS "${space};codegen")

if(ATOMICHECK_SELF_TESTS)
  add_codegen_program(atomicheck-codegen-planted "${architectures}" true)
  add_dependencies(atomicheck-codegen-planted atomicheck_assemblies)
  # Nine faults must fail on each architecture, and the tenth must show as a slow path.
  foreach(architecture IN LISTS ATOMICHECK_CODEGEN_ARCHITECTURES)
    set(test self.codegen.${architecture})
    add_test(NAME ${test} COMMAND atomicheck-codegen-planted --verbose --filter /${architecture}$)
    set_tests_properties(${test} PROPERTIES LABELS self PASS_REGULAR_EXPRESSION
      "observed ${space}/codegen/silent_slow_path[^ ]*: cas-loop.*FAIL: 0 pass, 9 fail")
  endforeach()
endif()
